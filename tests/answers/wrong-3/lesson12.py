# %% vessel_rule
# wrong: merges the lung into the vessel
KR4 = Rule(
    "KR4",
    "knowledge",
    when=["?x is active", "?x touches ?y", "?x is surrounded by ?y", "?x is brighter than ?y"],
    then=["merge ?y into ?x"],
)

# %% trapezium
# wrong: the top may hold further slopes, as in 0 3 3 4 5 4 5
grammar = fl.classify.Grammar("""
Trapezium -> Right Slopes
Slopes -> 3 Top 5
Top -> 3 Top 5 | Top 4 | 4
Right -> Right 0 | 0
""")
