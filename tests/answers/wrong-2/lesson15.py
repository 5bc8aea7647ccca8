# %% parameters
# wrong: beta keeps the sign of the skewness
alpha, beta, phi, lam = 16, -1.5, 204, -1


# %% f1_score
# wrong: gives NaN when the masks do not overlap
def f1(found, truth):
    tp = (found & truth).sum()
    precision, recall = tp / found.sum(), tp / truth.sum()
    return 2 * precision * recall / (precision + recall)


# %% kittler_likelihood
# wrong: squaring uint8 pixels overflows
def kittler_likelihood(dark, bright):
    w = np.array([dark.size, bright.size]) / (dark.size + bright.size)
    v = np.array([np.mean(x**2) - np.mean(x) ** 2 for x in (dark, bright)]) + 1 / 12
    return w @ np.log(w) - w @ np.log(v) / 2 - np.log(2 * np.pi) / 2 - 0.5


# %% support
# wrong: clips x at 0, so with alpha = 1 the density outside the support is 1 / beta
def density(i, alpha, beta, phi, lam):
    x = max(lam * (i - phi), 0)
    return x ** (alpha - 1) * math.exp(-x / beta) / (beta**alpha * math.gamma(alpha))


# %% better_fit
# wrong: a gamma can be nearly symmetric
letter = "d"

# %% beat_otsu
# wrong: the object is so small that the gamma fails too
share, means, deviations, skewnesses = 0.002, (100, 150), (8, 8), (0, 0)
