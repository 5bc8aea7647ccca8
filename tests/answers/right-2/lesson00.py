# %% by_hand
shape = [3, 4]
value = 70.0
neighbour = 30.0


# %% masked_mean
def region_mean(image, mask):
    total, n = 0, 0
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            if mask[r][c]:
                total += float(image[r][c])
                n += 1
    return total / n


# %% difference
def difference(a, b):
    return np.maximum(a, b) - np.minimum(a, b)


# %% quantising
def my_quantize(image, levels):
    lo, hi = np.min(image), np.max(image)
    q = (levels * (image - lo) // (hi - lo)).astype(int)
    q[q == levels] = levels - 1
    return q


# %% black_ring
letter = "B"

# %% one_coin
from scipy import ndimage

labels, n = ndimage.label(
    ndimage.binary_fill_holes(ndimage.binary_closing(coins > 120, np.ones((3, 3))))
)
mask = (labels == labels[55, 45]).astype(np.uint8) * 255
