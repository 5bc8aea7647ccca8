# %% ring
# wrong: centre at n / 2 is off for odd sides
def ring_share(image, low, high):
    P = np.abs(np.fft.fftshift(np.fft.fft2(image - image.mean()))) ** 2
    h, w = image.shape
    d = np.hypot((np.arange(h)[:, None] - h / 2) / h, (np.arange(w) - w / 2) / w)
    return P[(d >= low) & (d < high)].sum() / P.sum()


# %% grain
# wrong: only twelve wedges, so up to 7.5 degrees off
def grain_angle(image):
    return (15 * np.argmax(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 12)) + 90) % 180
