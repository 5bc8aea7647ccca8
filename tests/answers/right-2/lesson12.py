# %% by_hand
partner = "d"
size = 40 + 80
mean = (40 * -800 + 80 * -740) / size

# %% mend_sr2
SR2 = Rule(
    "SR2 mended",
    "strategy",
    ("some of the spinal cord area is not analysed", "some of the spinal cord area is analysed"),
    ("focus on the spinal cord area",),
)

# %% vessel_rule
KR4 = Rule(
    "vessels",
    "knowledge",
    [
        "the merge model is active",
        "?vessel is active",
        "?vessel touches ?lung",
        "?vessel is brighter than ?lung",
        "?vessel is surrounded by ?lung",
    ],
    ["merge ?vessel into ?lung"],
)

# %% squares
is_square = (Feature("rectangularity") >= 0.9) & ~(Feature("elongation") >= 1.5)

# %% trapezium
grammar = fl.classify.Grammar("""S -> 0 S | 0 A
    A -> 3 A 5 | 3 B 5
    B -> 4 | 4 B""")


# %% best_factor
def best_factor(model, shape):
    model -= np.mean(model)
    shape -= np.mean(shape)
    return complex(np.vdot(model, shape) / np.vdot(model, model))


# %% mirror
letter = "C"
