"""What lesson 09's explorers show, and what its prose says of them."""

import featlab as fl
from featlab.classroom.checks import lesson09 as exercise
from featlab.classroom.explorers import lesson09 as explore


def numbers(explorer, **changes):
    explorer.change(changes)
    return explorer.picture.numbers


def test_pointing_finds_the_leaf():
    explorer = explore.quadtree()
    explorer.controls["image"].menu.value = "8×8 pattern"
    for (row, col), depth in {(6, 1): 1, (0, 7): 2, (5, 5): 3}.items():
        explorer.screen.point(0, [((col + 0.5) / 8, (row + 0.5) / 8)])
        assert explorer.picture.numbers["blue leaf's depth"] == depth


def test_pressing_chooses_the_region():
    explorer, scene = explore.adjacency(), fl.phantoms.house_scene(0.2)
    for part, region in fl.relational.region_graph(scene).nodes(data=True):
        row, col = divmod((scene == part).argmax(), scene.shape[1])
        explorer.screen.point(0, [((col + 0.5) / scene.shape[1], (row + 0.5) / len(scene))])
        assert explorer.picture.numbers["area"] == region["area"]


def test_the_students_borders_draw_a_graph():
    right = explore.adjacency(yours=exercise.shared_border.solution)
    wrong = explore.adjacency(yours=lambda labels, a, b: 0)
    assert right.problem is wrong.problem is None
    assert right.screen.value != wrong.screen.value


def test_the_numbers_in_the_answers():
    tree = explore.quadtree()
    assert numbers(tree, tolerance=0)["nodes"] > 21_000
    tree.controls["image"].menu.value = "mr_head"
    assert numbers(tree)["nodes"] == 10_417
    matching = explore.tree_matching()
    assert [numbers(matching, angle=angle)["nearest"] for angle in (0, 5)] == ["fish", "leaf"]
    head = explore.containment()
    assert [numbers(head, min_area=area)["regions"] for area in (1, 30)] == [86, 8]
    assert [numbers(head, white=white)["ventricles"] for white in (200, 205)] == [2, 0]


def test_a_mask_of_zeros_and_ones_is_right():
    verdict = exercise.ventricles.verdict(lambda classes: 1 * exercise.ventricles.solution(classes))
    assert verdict.status == "correct"
