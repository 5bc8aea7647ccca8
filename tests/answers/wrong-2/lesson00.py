# %% by_hand
# wrong: shape as (width, height)
shape, value, neighbour = (4, 3), 70, 30


# %% masked_mean
# wrong: drops black pixels inside the region
def region_mean(image, mask):
    inside = image * (mask != 0)
    return inside[inside != 0].mean()


# %% difference
# wrong: converts after subtracting
def difference(a, b):
    return np.abs((a - b).astype(int))


# %% quantising
# wrong: divides by the maximum, not the range
def my_quantize(image, levels):
    return np.minimum(np.floor(levels * (image - image.min()) / image.max()), levels - 1)


# %% black_ring
# wrong: chooses d
letter = "d"

# %% one_coin
# wrong: a bounding box, not the coin
mask = np.zeros(coins.shape, bool)
mask[33:76, 22:67] = True
