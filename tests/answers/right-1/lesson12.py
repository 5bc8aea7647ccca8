# %% by_hand
partner = "D"
size = 120
mean = -760

# %% mend_sr2
SR2 = Rule(
    "SR2",
    "strategy",
    when=[
        "some of the spinal cord area is analysed",
        "not all of the spinal cord area is analysed",
    ],
    then=["focus on the spinal cord area"],
)

# %% vessel_rule
KR4 = Rule(
    "KR4",
    "knowledge",
    when=["?x is active", "?x touches ?y", "?x is surrounded by ?y", "?x is brighter than ?y"],
    then=["merge ?x into ?y"],
)

# %% squares
is_square = (
    (Feature("circularity") > 0.7) & (Feature("circularity") < 0.9) & (Feature("elongation") < 1.2)
)

# %% trapezium
grammar = fl.classify.Grammar("""
Trapezium -> Right Slopes
Slopes -> 3 Slopes 5 | 3 Left 5
Right -> Right 0 | 0
Left -> Left 4 | 4
""")


# %% best_factor
def best_factor(model, shape):
    m, z = model - model.mean(), shape - shape.mean()
    return np.sum(np.conj(m) * z) / np.sum(np.abs(m) ** 2)


# %% mirror
letter = "c"
