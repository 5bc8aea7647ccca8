# %% kittler_likelihood
# wrong: logarithms to base 10
def kittler_likelihood(dark, bright):
    w = np.array([dark.size, bright.size]) / (dark.size + bright.size)
    v = np.array([dark.var(), bright.var()]) + 1 / 12
    return w @ np.log10(w) - w @ np.log10(v) / 2 - np.log10(2 * np.pi) / 2 - 0.5


# %% support
# wrong: ignores lam in the test of the support
def density(i, alpha, beta, phi, lam):
    if i <= phi:
        return 0
    x = lam * (i - phi)
    return x ** (alpha - 1) * math.exp(-x / beta) / (beta**alpha * math.gamma(alpha))


# %% beat_otsu
# wrong: the share is a percentage
share, means, deviations, skewnesses = 3, (100, 160), (15, 15), (0, 0)
