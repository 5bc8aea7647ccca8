# %% by_hand
# wrong: decides by the greater posterior
posterior, risk_benign, risk_malignant, decision = 0.25, 2, 0.75, "benign"


# %% nearest_mean
# wrong: city-block distance, since the root is taken before the sum
def nearest_mean(train, labels, new):
    means = np.array([train[labels == c].mean(axis=0) for c in np.unique(labels)])
    return np.sqrt((new[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)


# %% least_risk
# wrong: broadcasting weights the columns by the posterior, not the rows
def decide(posterior, loss):
    return (loss * posterior).sum(axis=0).argmin()


# %% read_the_matrix
# wrong: specificity instead of precision
accuracy, sensitivity, precision, total_loss = 0.905, 0.8, 0.911, 74

# %% change_of_units
# wrong: thinks that units never matter
letter = "d"

# %% screening
# wrong: the cost of a miss is so high that there are about 150 false alarms
model = fl.classify.Bayes(loss=[[0, 1], [100000, 0]])
