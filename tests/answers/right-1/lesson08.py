# %% by_hand
rho1, rho2, rho4 = 1 / 7, -1, 1

# %% where_the_peak_is
letter = "c"


# %% ring
def ring_share(image, low, high):
    P = np.abs(np.fft.fft2(image - image.mean())) ** 2
    d = np.hypot(np.fft.fftfreq(image.shape[0])[:, None], np.fft.fftfreq(image.shape[1]))
    return P[(d >= low) & (d < high)].sum() / P.sum()


# %% haar_by_hand
approximation, horizontal, vertical, diagonal = 9, 1, 5, 1


# %% haar_bugs
def vertical_energy(image):
    image = image.astype(float)
    a, b = image[0::2, 0::2], image[0::2, 1::2]
    c, d = image[1::2, 0::2], image[1::2, 1::2]
    return np.mean(((a - b + c - d) / 2) ** 2)


# %% mean_tile
def mean_tile(image, height, width):
    return image.reshape(-1, height, image.shape[1] // width, width).mean(axis=(0, 2))


# %% grain
def grain_angle(image):
    return (np.argmax(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 180)) + 90) % 180
