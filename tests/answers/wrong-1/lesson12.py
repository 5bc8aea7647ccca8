# %% by_hand
# wrong: the unweighted mean of the two means
partner, size, mean = "D", 120, -770

# %% mend_sr2
# wrong: drops the second condition, so it fires when the area is finished
SR2 = Rule(
    "SR2",
    "strategy",
    when=["some of the spinal cord area is analysed"],
    then=["focus on the spinal cord area"],
)

# %% vessel_rule
# wrong: high adjacency instead of surrounded, so it takes a rib
KR4 = Rule(
    "KR4",
    "knowledge",
    when=[
        "?x is active",
        "?x touches ?y",
        "?x has high adjacency with ?y",
        "?x is brighter than ?y",
    ],
    then=["merge ?x into ?y"],
)

# %% squares
# wrong: no upper limit on circularity, so discs pass
is_square = (Feature("circularity") > 0.7) & (Feature("elongation") < 1.2)

# %% trapezium
# wrong: allows no slopes at all, n = 0
grammar = fl.classify.Grammar("""
Trapezium -> Right Slopes
Slopes -> 3 Slopes 5 | Left
Right -> Right 0 | 0
Left -> Left 4 | 4
""")


# %% best_factor
# wrong: centres only the shape, which spoils the denominator
def best_factor(model, shape):
    z = shape - shape.mean()
    return np.sum(np.conj(model) * z) / np.sum(np.abs(model) ** 2)


# %% mirror
# wrong: takes a negative scale for a reflection
letter = "b"
