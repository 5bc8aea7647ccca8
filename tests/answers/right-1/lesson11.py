# %% by_hand
posterior = 0.25
risk_benign = 2
risk_malignant = 0.75
decision = "malignant"


# %% nearest_mean
def nearest_mean(train, labels, new):
    means = np.array([train[labels == c].mean(axis=0) for c in range(labels.max() + 1)])
    return ((new[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)


# %% least_risk
def decide(posterior, loss):
    risk = loss.T @ posterior
    return risk.argmin()


# %% read_the_matrix
accuracy = 0.905
sensitivity = 0.800
precision = 0.320
total_loss = 74

# %% change_of_units
letter = "a"

# %% screening
model = fl.classify.Bayes(loss=[[0, 1], [1000, 0]])
