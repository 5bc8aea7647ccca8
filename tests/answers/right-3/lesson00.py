# %% masked_mean
def region_mean(image, mask):
    return np.ma.array(image, mask=np.logical_not(mask)).mean()


# %% difference
def difference(a, b):
    return np.abs(a.astype(np.int16) - b).astype(np.uint8).tolist()


# %% quantising
def my_quantize(image, levels):
    image -= image.min()
    image /= image.max()
    return np.clip((image * levels).astype(int), 0, levels - 1)


# %% one_coin
from skimage.draw import disk

mask = np.zeros(coins.shape)
mask[disk((54, 44), 22)] = 1
