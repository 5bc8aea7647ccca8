# %% by_hand
rho1, rho2, rho4 = 0.143, -1.0, 1.0

# %% where_the_peak_is
letter = "C"


# %% ring
def ring_share(image, low, high):
    F = np.fft.fftshift(np.fft.fft2((image - image.mean()) / image.std()))
    P = F.real**2 + F.imag**2
    h, w = image.shape
    total = 0
    for i in range(h):
        for j in range(w):
            if low <= np.sqrt(((i - h // 2) / h) ** 2 + ((j - w // 2) / w) ** 2) < high:
                total += P[i, j]
    return total / P.sum()


# %% haar_by_hand
a, b, c, d = 8, 2, 6, 2
approximation = (a + b + c + d) / 2
horizontal = (a + b - c - d) / 2
vertical = (a - b + c - d) / 2
diagonal = (a - b - c + d) / 2


# %% haar_bugs
def vertical_energy(image):
    details = []
    for r in range(0, len(image), 2):
        for col in range(0, len(image[0]), 2):
            (a, b), (c, d) = image[r : r + 2, col : col + 2].tolist()
            details.append((a - b + c - d) ** 2 / 4)
    return sum(details) / len(details)


# %% mean_tile
def mean_tile(image, height, width):
    return [[image[i::height, j::width].mean() for j in range(width)] for i in range(height)]


# %% grain
def grain_angle(image):
    wedges = fl.texture.wedge_sums(fl.texture.power_spectrum(image), 90)
    return 2.0 * wedges.argmax() - 90
