import datetime
import io

import numpy as np
import pytest
from PIL import Image

import featlab as fl
from featlab.classroom import (
    AxesExplorer,
    BadSetting,
    Explorer,
    ImageChoice,
    ShapeChoice,
    State,
    Steps,
    reduce,
    remember,
    show,
    slider,
    source,
)
from featlab.classroom.drawing import Picture, colors


def upload(picker, name, content):
    now = datetime.datetime.now(datetime.UTC)
    picker.upload.value = (
        {
            "name": name,
            "type": "",
            "size": len(content),
            "last_modified": now,
            "content": memoryview(content),
        },
    )


def png(array):
    Image.fromarray(array).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_a_bad_setting_shows_a_sentence_and_then_recovers():
    def draw(panels, k):
        if k == 0:
            raise BadSetting("<b>No</b> clusters.")
        panels[0].line([0, 1], [0, k])

    explorer = Explorer(draw, k=slider("k", 0, 3, 1))
    first = explorer.screen.value
    explorer.controls["k"].value = 0
    assert explorer.screen.sentence == "<b>No</b> clusters."
    explorer.controls["k"].value = 1
    assert explorer.screen.value == first and not explorer.screen.sentence


def test_steps_follow_the_length_of_the_run():
    steps = Steps(last=20, value=20)
    explorer = Explorer(
        lambda panels, n, step: {"step": steps.within(n)}, n=slider("n", 1, 30, 10), step=steps
    )
    assert explorer.picture.numbers == {"step": 9}
    explorer.controls["n"].value = 3
    assert explorer.picture.numbers == {"step": 2}
    explorer.controls["n"].value = 30
    assert explorer.picture.numbers == {"step": 29}


def test_uploads_replace_each_other_and_a_bad_one_loses_nothing():
    picker = ImageChoice(["coins"])
    explorer = Explorer(lambda panels, image: {"mean": image.mean()}, image=picker)
    for level in (10, 20):
        upload(picker, "<i>硬幣.png", png(np.full((4, 4), level, np.uint8)))
        assert explorer.picture.numbers == {"mean": level}
    assert picker.note.value == "&lt;i&gt;硬幣.png"
    upload(picker, "<b>notes.png", b"not an image")
    assert "&lt;b&gt;notes.png" in picker.note.value
    assert explorer.picture.numbers == {"mean": 20}


def test_own_array_is_not_changed_and_each_reduction_is_told():
    own = np.arange(2000 * 10, dtype=np.uint16).reshape(10, 2000)
    picker = ImageChoice(["coins"], own)
    assert picker.value.shape == (3, 500) and picker.value.dtype == np.uint8
    assert "reduced from 2000×10" in picker.note.value and "0 to 255" in picker.note.value
    assert own.flags.writeable
    assert np.array_equal(picker.original, own) and picker.scale == 4


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.int16, np.float32])
def test_reducing_averages_and_so_makes_no_false_stripes(dtype):
    stripes = np.tile(np.arange(1400) % 3 == 0, (30, 1)).astype(dtype) * 90
    small = reduce(stripes, 234)
    assert small.dtype == dtype and small.shape == (5, 234)
    assert (small[:, :-1] == 30).all() and (small[:, -1] == 45).all()


def test_a_reduced_mask_keeps_its_area_and_its_thin_lines():
    disc = np.hypot(*np.ogrid[-1000:1000, -1000:1000]) < 700
    assert reduce(disc, 250).mean() == pytest.approx(disc.mean(), rel=0.01)
    assert reduce(np.eye(2000, dtype=bool), 250).diagonal().all()


def test_a_crop_keeps_every_pixel_in_its_own_units():
    own = np.random.default_rng(0).integers(4000, size=(300, 900)).astype(np.uint16)
    picker = ImageChoice(["coins"], own, kind="stored", side=100, crop=True)
    assert np.array_equal(picker.value, own[100:200, 400:500])
    picker.aside.children[0].point(0, [(1, 0)])
    assert np.array_equal(picker.value, own[:100, 800:])


@pytest.mark.parametrize("kind", [Explorer, AxesExplorer])
@pytest.mark.parametrize("width", [1200, 400])
def test_the_pointer_gives_data_coordinates_and_one_redraw(kind, width):
    drawn = []

    def draw(panels, x, y):
        drawn.append((x, y))
        if kind is Explorer:
            panels[2].axes("Plane", xlim=(0, 10), ylim=(-1, 1))
        else:
            panels[2].set(title=r"$\sigma^2$", xlim=(0, 10), ylim=(-1, 1))

    explorer = kind(draw, x=slider("x", 0, 8, 0), y=State(0))
    explorer.on_click(2, lambda x, y: {"x": x, "y": y}, "Click.")
    explorer.screen.width = width
    explorer.redraw()
    explorer.screen.point(0, [(0.28, 0.25)])
    explorer.screen.point(0, [(1.5, 1)])
    assert drawn[2:] == [(3, pytest.approx(0.5)), (8, pytest.approx(-1, abs=1e-4))]


def test_a_float_slider_gives_its_step_exactly():
    explorer = Explorer(lambda panels, t: {"t": t}, t=slider("t", 0, 255, 60, 0.5))
    explorer.controls["t"].value = 119.99999999999999
    assert explorer.picture.numbers == {"t": 120}


def test_the_pad_and_a_photos_outline_take_turns_beside_the_picture(tmp_path):
    drawing = png(np.pad(np.full((20, 20), 255, np.uint8), 20))
    (tmp_path / "square.png").write_bytes(drawing)
    picker = ShapeChoice(tmp_path / "square.png")
    (outline,) = picker.aside.children
    picker.draw.click()
    assert (picker.aside.children, picker.draw.description) == ((picker.pad,), "Done")
    upload(picker, "square.png", drawing)
    assert (picker.aside.children, picker.draw.description) == ((outline,), "Draw")


def test_bad_mathtext_is_a_sentence():
    explorer = AxesExplorer(lambda axes: axes[0].set_title(r"$\nonsense$") and None)
    assert "nonsense" in explorer.screen.sentence


def test_step_buttons_move_one_step_and_stop_at_the_ends():
    steps = Steps(last=288, value=287)
    _, back, on, _ = steps.children
    for press, expected in [(on, 288), (on, 288), (back, 287)]:
        press.click()
        assert steps.value == expected


def test_data_outside_the_axes_is_noticed_unless_it_is_meant():
    (panel,) = Picture(1).panels
    panel.line([0, 1], [0, 2])
    assert not panel.is_clipped()
    panel.axes(ylim=(0, 1))
    assert panel.is_clipped()
    panel.axes(ylim=(0, 1), cropped=True)
    assert not panel.is_clipped()


def test_a_colour_array_is_shown_in_grey_as_its_file_would_be():
    picker = ImageChoice(["coins"], fl.sample("astronaut", color=True))
    assert np.array_equal(picker.value, fl.sample("astronaut"))


def test_saving_never_overwrites(tmp_path):
    explorer = Explorer(lambda panels: panels[0].image(fl.sample("coins")))
    explorer.save(tmp_path / "slide.png")
    assert fl.read_image(tmp_path / "slide.png").shape == (360, 1200)
    with pytest.raises(FileExistsError):
        explorer.save(tmp_path / "slide.png")


def centre_of(pixels, color):
    rgb = [int(color[i : i + 2], 16) for i in (1, 3, 5)]
    return np.argwhere((pixels[..., :3] == rgb).all(axis=2)).mean(axis=0)


def test_marks_land_on_the_pixels_that_they_name():
    mask = np.zeros((5, 8), bool)
    mask[1, 6] = True
    picture = Picture(1)
    picture.panels[0].image(np.zeros(mask.shape))
    picture.panels[0].overlay(mask, colors.ORANGE, alpha=1)
    picture.panels[0].points(6, 1, colors.BLUE)
    pixels = picture.render().pixels
    row, col = centre_of(pixels, colors.ORANGE)
    assert row < 180 and col > 600
    assert centre_of(pixels, colors.BLUE) == pytest.approx((row, col), abs=1.5)


def test_text_is_never_read_as_tex_and_what_does_not_fit_is_reported():
    canvas = show(np.eye(2), np.eye(2), titles=[r"$\nonsense{$", "long " * 40]).render()
    assert canvas.cramped == ["long " * 40]


def test_remember_tells_arrays_apart_and_forgets_old_results():
    calls = []
    total = remember(lambda array: calls.append(1) or array.sum())
    first = np.ones(2)
    assert (total(first), total(first), len(calls)) == (2, 2, 1)
    assert [total(np.full(2, n)) for n in range(20)] == list(range(0, 40, 2))
    total(first)
    assert len(calls) == 22


def test_source_is_the_real_code_without_its_doctest():
    listing = source(fl.threshold.mse).data
    assert "counts / counts.sum()" in listing and ">>>" not in listing


def test_text_that_would_run_under_the_next_panel_is_reported():
    def draw(panels, words):
        panels[0].text(0.5, 0.5, "word " * words, anchor=(0, 0.5))
        panels[0].axes(xlim=(0, 1), ylim=(0, 1))

    explorer = Explorer(draw, panels=2, words=slider("words", 1, 20, 1))
    assert not explorer.screen.cramped
    explorer.change({"words": 20})
    assert explorer.screen.cramped
