# %% rebuild
def rebuild(F, K):
    F[K + 1 : len(F) - K] = 0
    return np.fft.ifft(F, norm="forward")
