# %% by_hand
F0, F1, F_minus1 = 1 + 1j, 2, 1


# %% misprint
def descriptors(u):
    N = len(u)
    n = np.arange(N)
    return np.array([np.sum(u * np.exp(-2j * np.pi * k * n / N)) / N for k in range(N)])


# %% rebuild
def rebuild(F, K):
    n = np.arange(len(F))
    return sum(F[k] * np.exp(2j * np.pi * k * n / len(F)) for k in range(-K, K + 1))


# %% new_pose
G0, G1, G2 = 5 + 6j, 20j, -4


# %% signature
def signature(u):
    F = np.abs(np.fft.fft(u))
    return F[[-1, 2, -2]] / F[1]


# %% letters
letter = "d"

# %% horse_harmonics
points = fl.shape.resample_outline(fl.shape.trace_boundary(fl.sample("horse")), 256)
F = fl.shape.fourier_descriptors(points)
K = 1
while np.sqrt(np.mean(np.linalg.norm(fl.shape.rebuild_outline(F, K) - points, axis=1) ** 2)) >= 4:
    K += 1


# %% symmetry
def symmetry(mask):
    S = fl.shape.fourier_signature(fl.shape.trace_boundary(mask))
    return abs(fl.shape.harmonic_orders()[1:][np.argmax(S)] - 1)
