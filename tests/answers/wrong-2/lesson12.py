# %% by_hand
# wrong: overlooks that A is not large
partner, size, mean = "A", 60, -796.667

# %% mend_sr2
# wrong: drops the first condition, so it fires before the area is begun
SR2 = Rule(
    "SR2",
    "strategy",
    when=["not all of the spinal cord area is analysed"],
    then=["focus on the spinal cord area"],
)

# %% vessel_rule
# wrong: tests that the surround is dark, not darker, so it takes a pocket of air
KR4 = Rule(
    "KR4",
    "knowledge",
    when=["?x is active", "?x touches ?y", "?x is surrounded by ?y", "?y is dark"],
    then=["merge ?x into ?y"],
)

# %% squares
# wrong: fits only upright squares
is_square = (Feature("rectangularity") >= 0.995) & (Feature("elongation") < 1.1)

# %% trapezium
# wrong: the slopes may differ
grammar = fl.classify.Grammar("""
Trapezium -> Right Up Left Down
Right -> Right 0 | 0
Up -> Up 3 | 3
Left -> Left 4 | 4
Down -> Down 5 | 5
""")


# %% best_factor
# wrong: the mean of the ratios, right only for a perfect fit
def best_factor(model, shape):
    return np.mean((shape - shape.mean()) / (model - model.mean()))


# %% mirror
# wrong: takes a half turn for a reflection
letter = "a"
