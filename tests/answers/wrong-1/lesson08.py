# %% by_hand
# wrong: divides by 8 at every shift
rho1, rho2, rho4 = 1 / 8, -6 / 8, 4 / 8

# %% where_the_peak_is
# wrong: chooses a
letter = "a"


# %% ring
# wrong: includes the upper limit
def ring_share(image, low, high):
    P = np.abs(np.fft.fft2(image - image.mean())) ** 2
    d = np.hypot(np.fft.fftfreq(image.shape[0])[:, None], np.fft.fftfreq(image.shape[1]))
    return P[(d >= low) & (d <= high)].sum() / P.sum()


# %% haar_by_hand
# wrong: horizontal and vertical swapped
approximation, horizontal, vertical, diagonal = 9, 5, 1, 1


# %% haar_bugs
# wrong: the square overflows int16
def vertical_energy(image):
    image = image.astype(np.int16)
    a, b = image[0::2, 0::2], image[0::2, 1::2]
    c, d = image[1::2, 0::2], image[1::2, 1::2]
    return np.mean((a - b + c - d) ** 2) / 4


# %% mean_tile
# wrong: the built-in sum of uint8 tiles overflows
def mean_tile(image, height, width):
    tiles = [
        image[t : t + height, l : l + width]
        for t in range(0, image.shape[0], height)
        for l in range(0, image.shape[1], width)
    ]
    return sum(tiles) / len(tiles)


# %% grain
# wrong: the wave's direction, not the stripes'
def grain_angle(image):
    return np.argmax(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 180))
