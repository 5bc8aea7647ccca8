# %% by_hand
posterior = 0.3 * 0.1 / (0.3 * 0.1 + 0.1 * 0.9)
risk_benign = 8 * posterior
risk_malignant = 1 - posterior
decision = "Malignant"


# %% nearest_mean
def nearest_mean(train, labels, new):
    means = {
        c: np.mean([r for r, l in zip(train, labels) if l == c], axis=0)
        for c in sorted(set(labels))
    }
    return [min(means, key=lambda c: np.linalg.norm(x - means[c])) for x in new]


# %% least_risk
def decide(posterior, loss):
    risk = [sum(loss[k][j] * p for k, p in enumerate(posterior)) for j in range(len(loss[0]))]
    return risk.index(min(risk))


# %% read_the_matrix
accuracy, sensitivity, precision = (346 + 16) / 400, 16 / 20, 16 / (16 + 34)
total_loss = 4 * 10.0 + 34

# %% change_of_units
letter = "A."

# %% screening
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.linear_model import LogisticRegression

model = make_pipeline(
    StandardScaler(), LogisticRegression(C=0.1, class_weight={0: 1, 1: 20}, max_iter=1000)
)
