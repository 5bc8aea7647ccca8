# %% by_hand
# wrong: not divided by N
F0, F1, F_minus1 = 4 + 4j, 8, 4


# %% misprint
# wrong: replaces n by k
def descriptors(u):
    N = len(u)
    return np.array([np.sum(u * np.exp(-2j * np.pi * k / N)) / N for k in range(N)])


# %% rebuild
# wrong: leaves out +K
def rebuild(F, K):
    n = np.arange(len(F))
    return sum(F[k] * np.exp(2j * np.pi * k * n / len(F)) for k in range(-K, K))


# %% new_pose
# wrong: translates every descriptor
G0, G1, G2 = 5 + 6j, 5 + 20j, 1


# %% signature
# wrong: divides by the complex F[1]
def signature(u):
    F = np.fft.fft(u)
    return np.abs(F[[-1, 2, -2]]) / F[1]


# %% letters
# wrong: chooses c
letter = "c"

# %% horse_harmonics
# wrong: mean distance instead of RMS
K = 17


# %% symmetry
# wrong: returns |k| instead of |k - 1|
def symmetry(mask):
    S = fl.shape.fourier_signature(fl.shape.trace_boundary(mask))
    return abs(fl.shape.harmonic_orders()[1:][np.argmax(S)])
