"""Points at a place given in a panel's own coordinates, as a reader's mouse would."""


def point_at(explorer, panel, x, y, area=0):
    box, to_pixels = explorer.picture.placements[panel]
    across, up = to_pixels.transform((x, y))
    explorer.screen.point(area, [((across - box.x0) / box.width, (box.y1 - up) / box.height)])
    assert explorer.problem is None
    return explorer.picture.written_numbers()


def numbers_with(explorer, **changes):
    explorer.change(changes)
    assert explorer.problem is None
    return explorer.picture.written_numbers()
