# %% skewness
from scipy import stats


def skewness(image, mask):
    return stats.skew(image[mask].astype(float))


# %% brick_or_gravel
def is_brick(patch):
    return 1 if patch.mean() > np.median(patch) else 0
