# %% by_hand
# wrong: wraps round
rho1, rho2, rho4 = 0, -1, 1

# %% where_the_peak_is
# wrong: chooses b
letter = "b"


# %% ring
# wrong: excludes the lower limit
def ring_share(image, low, high):
    P = np.abs(np.fft.fft2(image - image.mean())) ** 2
    d = np.hypot(np.fft.fftfreq(image.shape[0])[:, None], np.fft.fftfreq(image.shape[1]))
    return P[(d > low) & (d < high)].sum() / P.sum()


# %% haar_by_hand
# wrong: approximation is the mean
approximation, horizontal, vertical, diagonal = 4.5, 1, 5, 1


# %% haar_bugs
# wrong: squares the mean absolute value
def vertical_energy(image):
    image = image.astype(float)
    a, b = image[0::2, 0::2], image[0::2, 1::2]
    c, d = image[1::2, 0::2], image[1::2, 1::2]
    return np.mean(np.abs(a - b + c - d) / 2) ** 2


# %% mean_tile
# wrong: skips the last row and column of tiles
def mean_tile(image, height, width):
    return np.mean(
        [
            image[t : t + height, l : l + width]
            for t in range(0, image.shape[0] - height, height)
            for l in range(0, image.shape[1] - width, width)
        ],
        axis=0,
    )


# %% grain
# wrong: mirrored angle
def grain_angle(image):
    return (90 - np.argmax(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 180))) % 180
