# %% counting
# wrong: negative columns wrap round
def my_glcm(image, down, right, levels):
    rows, cols = image.shape
    counts = np.zeros((levels, levels), int)
    for r, c in np.ndindex(rows, cols):
        if 0 <= r + down < rows and c + right < cols:
            counts[image[r, c], image[r + down, c + right]] += 1
    return counts
