# %% parameters
g = -0.5
lam, alpha = np.sign(g), 4 / g**2
beta = 6 / math.sqrt(alpha)
phi = 180 - lam * alpha * beta


# %% f1_score
def f1(found, truth):
    tp = np.count_nonzero(found[truth])
    if tp == 0:
        return 0
    precision, recall = tp / np.count_nonzero(found), tp / np.count_nonzero(truth)
    return 2 * precision * recall / (precision + recall)


# %% kittler_likelihood
def kittler_likelihood(dark, bright):
    w = np.array([len(dark), len(bright)]) / (len(dark) + len(bright))
    s = np.sqrt(np.array([np.var(dark), np.var(bright)]) + 1 / 12)
    return w @ np.log(w / s) - np.log(2 * np.pi * np.e) / 2


# %% support
from scipy import stats


def density(i, alpha, beta, phi, lam):
    inside = i > phi if lam == 1 else i < phi
    return stats.gamma.pdf(abs(i - phi), alpha, scale=beta) if inside else 0.0


# %% better_fit
letter = "A"

# %% beat_otsu
share = 3 / 100
means = [90, 170]
deviations = np.array([20, 8])
skewnesses = [0.0, 0.0]
