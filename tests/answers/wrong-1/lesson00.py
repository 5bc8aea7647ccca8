# %% by_hand
# wrong: 45 degrees taken as down and right
shape, value, neighbour = (3, 4), 70, 110


# %% masked_mean
# wrong: only boolean or 255 masks count as inside
def region_mean(image, mask):
    return image[mask if mask.dtype == bool else mask == 255].mean()


# %% difference
# wrong: int8 still overflows above 127
def difference(a, b):
    return np.abs(a.astype(np.int8) - b.astype(np.int8))


# %% quantising
# wrong: multiplies by levels - 1
def my_quantize(image, levels):
    return np.floor((levels - 1) * (image - image.min()) / np.ptp(image))


# %% black_ring
# wrong: chooses c
letter = "c"

# %% one_coin
# wrong: row and column swapped
rows, cols = np.indices(coins.shape)
mask = (rows - 45) ** 2 + (cols - 55) ** 2 <= 21**2
