"""The slides' rules for a chest CT, the rules they lack, and where to look (lesson 12)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.segmentation import clear_border

from featlab.classify.rules.engine import Rule
from featlab.validation import BoolArray, as_image

CHEST_RULES = (
    Rule(
        "SR1",
        "strategy",
        when=["no region is active", "no region is analysed"],
        then=["focus on the spinal cord area"],
    ),
    # The slides print "all regions are not analysed", which SR2's first condition contradicts.
    Rule(
        "SR2",
        "strategy",
        when=[
            "some of the spinal cord area is analysed",
            "not all of the spinal cord area is analysed",
        ],
        then=["focus on the spinal cord area"],
    ),
    Rule(
        "SR3",
        "strategy",
        when=[
            "all of the spinal cord area is analysed",
            "not all of the left lung area is analysed",
        ],
        then=["focus on the left lung area"],
    ),
    Rule(
        "SR4",
        "strategy",
        when=[
            "all of the left lung area is analysed",
            "not all of the right lung area is analysed",
        ],
        then=["focus on the right lung area"],
        ours=True,
    ),
    Rule(
        "SR5",
        "strategy",
        when=[
            "all of the spinal cord area is analysed",
            "all of the left lung area is analysed",
            "all of the right lung area is analysed",
        ],
        then=["stop"],
        ours=True,
    ),
    Rule(
        "FR1",
        "focus",
        when=["?x is the largest unanalysed region in focus"],
        then=["activate ?x"],
    ),
    Rule(
        "FR2",
        "focus",
        when=["?x is active", "the merge model is not active"],
        then=["activate the merge model"],
    ),
    # Knowledge rules are tried first, so this fires only when none of them has anything to do.
    Rule(
        "FR3",
        "focus",
        when=["?x is active", "the merge model is active"],
        then=["mark ?x analysed", "release the region, model and focus"],
        ours=True,
    ),
    Rule(
        "KR1",
        "knowledge",
        when=[
            "the merge model is active",
            "?x is active",
            "?x is small",
            "?x touches ?y",
            "?x has high adjacency with ?y",
            "?x differs little from ?y",
            "?y is large",
        ],
        then=["merge ?x into ?y", "mark ?x analysed", "mark ?y analysed"],
    ),
)

# KR1 needs a small region beside a large one. This optional rule does not: list it first.
GROW_RULE = Rule(
    "KR2",
    "knowledge",
    when=[
        "the merge model is active",
        "?x is active",
        "?x touches ?y",
        "?x differs little from ?y",
    ],
    then=["merge ?y into ?x"],
    ours=True,
)

# A real lung grows denser towards the back, by more than a "little". Optional too: list it first.
LUNG_RULE = Rule(
    "KR3",
    "knowledge",
    when=["the merge model is active", "?x is active", "?x is dark", "?x touches ?y", "?y is dark"],
    then=["merge ?y into ?x"],
    ours=True,
)

LUNG_BELOW = -400  # Hounsfield units
# (top, bottom, left, right), as fractions of the box around both lungs.
_ATLAS = {
    "spinal cord": (0.68, 1.2, 0.37, 0.63),
    "left lung": (0, 1, 0.5, 1),
    "right lung": (0, 1, 0, 0.5),
}


def chest_areas(image: ArrayLike) -> dict[str, BoolArray]:
    """Rough boxes for the spinal cord and each lung, placed by the air that the body encloses.

    The slice is in Hounsfield units, with the spine at the bottom and the left lung on the right.
    The boxes say only where to look: each holds other tissue too.

    >>> import featlab as fl
    >>> list(chest_areas(fl.phantoms.chest().image))
    ['spinal cord', 'left lung', 'right lung']
    """
    scan = as_image(image)
    pockets, _ = ndimage.label(clear_border(scan < LUNG_BELOW))
    sizes = np.bincount(pockets.ravel(), minlength=2)
    sizes[0] = 0
    if sizes.max() < 0.01 * scan.size:
        raise ValueError(
            f"No lungs were found: the body encloses no large pocket below {LUNG_BELOW}. "
            "Give a chest slice in Hounsfield units, in which air is -1000 and water is 0. "
            "If the image's edge cuts the lungs, give analyse_regions your own areas."
        )
    rows, cols = np.nonzero((sizes >= 0.2 * sizes.max())[pockets])
    down = (np.arange(scan.shape[0])[:, None] - rows.min() + 0.5) / (np.ptp(rows) + 1)
    across = (np.arange(scan.shape[1]) - cols.min() + 0.5) / (np.ptp(cols) + 1)
    return {
        name: (top <= down) & (down < bottom) & (left <= across) & (across < right)
        for name, (top, bottom, left, right) in _ATLAS.items()
    }
