# %% parameters
alpha = 16
beta = 1.5
phi = 204
lam = -1


# %% f1_score
def f1(found, truth):
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


# %% kittler_likelihood
def kittler_likelihood(dark, bright):
    total = dark.size + bright.size
    J = -0.5 * math.log(2 * math.pi) - 0.5
    for pixels in (dark, bright):
        w = pixels.size / total
        J += w * math.log(w) - 0.5 * w * math.log(pixels.var() + 1 / 12)
    return J


# %% support
def density(i, alpha, beta, phi, lam):
    x = lam * (i - phi)
    if x <= 0:
        return 0
    return x ** (alpha - 1) * math.exp(-x / beta) / (beta**alpha * math.gamma(alpha))


# %% better_fit
letter = "a"

# %% beat_otsu
share = 0.03
means = (100, 160)
deviations = (15, 15)
skewnesses = (0, 0)
