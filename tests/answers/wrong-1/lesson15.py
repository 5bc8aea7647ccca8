# %% parameters
# wrong: the location is on the wrong side
alpha, beta, phi, lam = 16, 1.5, 156, -1


# %% f1_score
# wrong: adding boolean masks gives their union
def f1(found, truth):
    return 2 * (found & truth).sum() / (found + truth).sum()


# %% kittler_likelihood
# wrong: 1/12 is a floor, instead of being added
def kittler_likelihood(dark, bright):
    w = np.array([dark.size, bright.size]) / (dark.size + bright.size)
    v = np.maximum([dark.var(), bright.var()], 1 / 12)
    return w @ np.log(w) - w @ np.log(v) / 2 - np.log(2 * np.pi) / 2 - 0.5


# %% support
# wrong: clips the result at 0, which keeps the huge positive values of odd alpha
def density(i, alpha, beta, phi, lam):
    x = lam * (i - phi)
    return max(0, x ** (alpha - 1) * math.exp(-x / beta) / (beta**alpha * math.gamma(alpha)))


# %% better_fit
# wrong: the search tries every threshold
letter = "b"

# %% beat_otsu
# wrong: an easy phantom, on which Otsu does well too
share, means, deviations, skewnesses = 0.4, (70, 170), (10, 10), (0, 0)
