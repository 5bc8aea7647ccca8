"""From a stroke to a mask. tests/test_pointer_in_browser.py draws with a real mouse and finger."""

import numpy as np
import pytest

from featlab.classroom.drawing_pad import enclosed


def test_a_stroke_that_crosses_itself_is_filled_throughout():
    angles = np.radians(144 * np.arange(5))
    pentagram = enclosed(
        list(zip(128 + 100 * np.cos(angles), 128 + 100 * np.sin(angles), strict=True))
    )
    assert pentagram[128, 128] and pentagram[128, 210] and not pentagram[128, 60]


def test_a_straight_stroke_is_a_thin_bar():
    rows, cols = enclosed([(20, 50), (120, 50)]).nonzero()
    assert (np.ptp(rows), np.ptp(cols)) == pytest.approx((2, 100), abs=2)
