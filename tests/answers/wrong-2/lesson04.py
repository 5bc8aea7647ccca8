# %% by_hand
# wrong: sign of the exponent
F0, F1, F_minus1 = 1 + 1j, 1, 2


# %% misprint
# wrong: positive exponent
def descriptors(u):
    n = np.arange(len(u))
    return np.exp(2j * np.pi * np.outer(n, n) / len(u)) @ u / len(u)


# %% rebuild
# wrong: the slice :-K is empty when K is 0
def rebuild(F, K):
    G = F.copy()
    G[K + 1 : -K] = 0
    return np.fft.ifft(G) * len(F)


# %% new_pose
# wrong: translates before rotating
G0, G1, G2 = 16j, 20j, -4


# %% signature
# wrong: divides by F[0]
def signature(u):
    F = np.abs(np.fft.fft(u))
    return F[[-1, 2, -2]] / F[0]


# %% letters
# wrong: chooses a
letter = "a"

# %% horse_harmonics
# wrong: off by one
K = 18


# %% symmetry
# wrong: forgets the [1:]
def symmetry(mask):
    S = fl.shape.fourier_signature(fl.shape.trace_boundary(mask))
    return abs(fl.shape.harmonic_orders()[np.argmax(S)] - 1)
