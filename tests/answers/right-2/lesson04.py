# %% by_hand
F0 = (4 + 4j) / 4
F1 = complex(2, 0)
F_minus1 = 1.0 + 0j

# %% misprint
import cmath


def descriptors(u):
    """Same as np.fft.fft(u) / N."""
    N = len(u)
    fft = []
    for k in range(N):
        fft.append(sum(u[n] * cmath.exp(-2j * cmath.pi * k * n / N) for n in range(N)) / N)
    return fft


# %% rebuild
def rebuild(F, K):
    G = F.copy()
    G[K + 1 : len(F) - K] = 0
    return list(np.fft.ifft(G) * len(F))


# %% new_pose
m = 2 * np.exp(1j * np.pi / 2)
G0, G1, G2 = 3 * m + 5, 10 * m, 2j * m


# %% signature
def signature(u):
    F = descriptors(u)
    return abs(F[-1] / F[1]), abs(F[2] / F[1]), abs(F[-2] / F[1])


# %% letters
letter = "D"

# %% horse_harmonics
points = fl.shape.resample_outline(fl.shape.trace_boundary(fl.sample("horse")), 256)
F = fl.shape.fourier_descriptors(points)
errors = np.array(
    [((fl.shape.rebuild_outline(F, k) - points) ** 2).sum(1).mean() ** 0.5 for k in range(1, 60)]
)
K = np.argmax(errors < 4) + 1


# %% symmetry
def symmetry(mask):
    F = abs(
        fl.shape.fourier_descriptors(fl.shape.resample_outline(fl.shape.trace_boundary(mask), 256))
    )
    return max([2, 3, 4, 5], key=lambda m: F[1 - m] + F[1 + m])
