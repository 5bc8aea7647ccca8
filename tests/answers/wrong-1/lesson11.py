# %% by_hand
# wrong: risks from the unscaled products
posterior, risk_benign, risk_malignant, decision = 0.25, 0.24, 0.09, "malignant"


# %% nearest_mean
# wrong: only two classes
def nearest_mean(train, labels, new):
    means = np.array([train[labels == c].mean(axis=0) for c in (0, 1)])
    return ((new[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)


# %% least_risk
# wrong: sums along a row of the loss matrix
def decide(posterior, loss):
    return (loss @ posterior).argmin()


# %% read_the_matrix
# wrong: the costs are swapped
accuracy, sensitivity, precision, total_loss = 0.905, 0.8, 0.32, 344

# %% change_of_units
# wrong: forgets that the variance scales too
letter = "c"

# %% screening
# wrong: the loss matrix is transposed
model = fl.classify.Bayes(loss=[[0, 1000], [1, 0]])
