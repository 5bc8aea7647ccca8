# %% edges
def count_edges(mask):
    m = mask.astype(float)
    return 4 * m.sum() - 2 * (m[1:] * m[:-1]).sum() - 2 * (m[:, 1:] * m[:, :-1]).sum()
