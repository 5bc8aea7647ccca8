# %% by_hand
mean = 32 / 8
variance = 48 / 8
energy = 1 / 4 + 1 / 16 + 1 / 16
entropy = -(0.5 * np.log2(0.5) + 2 * 0.25 * np.log2(0.25))

# %% misprints
import math
from collections import Counter


def mean_and_entropy(image):
    # corrected without features()
    pixels = image.ravel().tolist()
    n = len(pixels)
    return [sum(pixels) / n, sum(k / n * math.log2(n / k) for k in Counter(pixels).values())]


# %% skewness
def skewness(image, mask):
    p = np.bincount(image[mask], minlength=256) / mask.sum()
    r = np.arange(256)

    def central_moment(k):
        return ((r - r @ p) ** k) @ p

    return central_moment(3) / np.sqrt(central_moment(2)) ** 3


# %% contrast
def contrast(patch):
    v = [int(x) for row in patch for x in row]
    c = v.pop(4)
    s = sum(v) / len(v)
    try:
        return 1 - min(c, s) / max(c, s)
    except ZeroDivisionError:
        return 0.0


# %% negative
letter = "C"


# %% brick_or_gravel
def is_brick(patch):
    z = (patch - patch.mean()) / patch.std()
    if (z**4).mean() - 3 > 0.4:
        return True
    return False
