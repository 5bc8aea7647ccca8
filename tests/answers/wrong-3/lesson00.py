# %% masked_mean
# wrong: weights by the mask's values, which may differ
def region_mean(image, mask):
    return np.average(image.astype(float), weights=mask.astype(float))


# %% quantising
# wrong: casts to uint8 before clipping, so with 256 levels the maximum becomes 0
def my_quantize(image, levels):
    q = np.floor(levels * (image - image.min()) / np.ptp(image)).astype(np.uint8)
    return np.minimum(q, levels - 1)


# %% one_coin
# wrong: thresholds the corner, so includes cloth
mask = coins > 120
mask[90:] = False
mask[:, 72:] = False
