"""A folder of images as a table, from the library and from the command line."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from skimage import filters, measure

import featlab as fl
from featlab.classroom.project import usable_rows
from featlab.cli import main


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "images"
    for seed, name in enumerate(["葉子/一.png", "葉子/more/2.PNG", "=cmd/@3.png", "-4.png"]):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(fl.phantoms.specimen("leaf", seed)).save(root / name)
    (root / "Thumbs.db").write_text("clutter")
    return root


def test_rows_are_the_librarys_features(folder):
    table = fl.folder_table(folder).set_index("file")
    assert table.label.to_dict() == {
        "-4.png": "",
        "=cmd/@3.png": "=cmd",
        "葉子/more/2.PNG": "葉子",
        "葉子/一.png": "葉子",
    }
    image, row = fl.phantoms.specimen("leaf", 0), table.loc["葉子/一.png"]
    mask = fl.tables.main_object(image)
    assert row.statistical_mean == pytest.approx(image.mean())
    assert row.shape_circularity == pytest.approx(fl.shape.features(mask).circularity)
    assert list(row.filter(regex="^texture_")) == pytest.approx(fl.texture.feature_vector(image))
    masked = fl.folder_table(folder, groups="statistical", masked=True)
    assert masked.statistical_mean.iloc[-1] == pytest.approx(image[mask].mean())


@pytest.mark.parametrize("name", fl.phantoms.SPECIMENS)
def test_main_object_is_the_largest_region_whether_dark_or_light(name):
    image = fl.phantoms.specimen(name, 5)
    regions = measure.label(image > filters.threshold_otsu(image))
    largest = regions == max(measure.regionprops(regions), key=lambda region: region.area).label
    for version in (image, 255 - image, image / 255, image.astype(np.uint16) * 257):
        assert np.count_nonzero(fl.tables.main_object(version) ^ largest) < 0.05 * largest.sum()


def test_flat_and_transparent_pictures_get_finite_rows(tmp_path):
    star = fl.phantoms.silhouette("star", 64)
    white = np.full(star.shape, 255, np.uint8)
    Image.fromarray(white).save(tmp_path / "flat.png")
    Image.fromarray(np.dstack([white, white * star])).save(tmp_path / "star.png")
    table = fl.folder_table(tmp_path)
    assert np.isfinite(table.iloc[:, 2:].to_numpy()).all()
    assert table.shape_circularity.tolist() == pytest.approx(
        [np.pi / 4, fl.shape.features(star).circularity]
    )


def test_command_writes_the_same_table_for_excel_and_names_bad_files(folder, tmp_path, capsys):
    (folder / "葉子/cut.png").write_bytes((folder / "-4.png").read_bytes()[:200])
    with pytest.warns(UserWarning, match="葉子/cut.png"):
        table = fl.folder_table(folder, progress=False)
    assert list(table.attrs["skipped"]) == ["葉子/cut.png"]
    output = tmp_path / "table.csv"
    assert main(["features", str(folder), "-o", str(output)]) == 0
    assert "Left out 葉子/cut.png" in capsys.readouterr().err
    assert output.read_bytes().startswith(b"\xef\xbb\xbffile,label,")
    written = pd.read_csv(output)
    assert written.file.tolist() == ["'-4.png", "'=cmd/@3.png", "葉子/more/2.PNG", "葉子/一.png"]
    pd.testing.assert_frame_equal(written.iloc[:, 2:], table.iloc[:, 2:], rtol=1e-12)


def test_a_failed_run_keeps_the_old_table(folder, tmp_path, monkeypatch):
    output, bad = tmp_path / "table.csv", tmp_path / "bad"
    output.write_text("old")
    bad.mkdir()
    assert main(["features", str(bad), "-o", str(output)]) == 1
    (bad / "a.png").write_text("not a picture")
    assert main(["features", str(bad), "-o", str(output)]) == 1
    assert main(["features", str(folder), "-o", str(output), "--groups", "colour"]) == 1
    assert main(["features", str(folder), "-o", str(folder / "-4.png")]) == 1

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("featlab.tables.pictures.main_object", interrupt)
    assert main(["features", str(folder), "-o", str(output)]) == 130
    assert output.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad", "images", "table.csv"]


def test_workers_serve_a_script_with_no_main_guard(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "multiprocessing.set_start_method('spawn')\n"
        "from featlab.tables import folders\n"
        "alone = folders.folder_table('images', groups='statistical')\n"
        "print(len(multiprocessing.active_children()))\n"
        "folders._SECONDS_WORTH_A_POOL = folders._SECONDS_TO_JUDGE_BY = -1\n"
        "print(folders.folder_table('images', groups='statistical', jobs=2).equals(alone))\n"
        "print(len(multiprocessing.active_children()))\n"
    )
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True)
    assert run.stdout.split() == [b"0", b"True", b"2"], run.stderr


def test_classes_too_small_to_test_are_named_and_left_out(capsys):
    table = pd.DataFrame({"label": [*"aaabbbcc", "", "", ""]})
    assert usable_rows(table).label.tolist() == list("aaabbb")
    assert "class c: it needs 3 pictures, and has 2" in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"two classes.* only the class b"):
        usable_rows(table[3:])


def test_blank_pictures_are_named_and_left_out_but_cut_outs_stay(tmp_path, capsys):
    white = np.full((64, 64), 255, np.uint8)
    for name in ("star", "heart"):
        (tmp_path / name).mkdir()
        for number in range(3):
            cut_out = np.dstack(
                [white, white * fl.phantoms.silhouette(name, 64, scale=1 - number / 9)]
            )
            Image.fromarray(cut_out).save(tmp_path / name / f"{number}.png")
    Image.fromarray(white).save(tmp_path / "star/blank.jpg")
    assert len(usable_rows(fl.folder_table(tmp_path, progress=False))) == 6
    assert capsys.readouterr().out == "Left out star/blank.jpg: it is blank.\n"


@pytest.mark.parametrize("t", [np.nan, "100", [1, 2]])
def test_a_threshold_that_is_no_number_is_refused(t):
    with pytest.raises((ValueError, TypeError), match="threshold t"):
        fl.tables.main_object([[0, 9, 0]], t)


@pytest.mark.parametrize("seed", [-1, 1.5])
def test_phantoms_name_a_bad_seed(seed):
    with pytest.raises((ValueError, TypeError), match="seed must be"):
        fl.phantoms.specimen("leaf", seed)
    with pytest.raises((ValueError, TypeError), match="seed must be"):
        fl.phantoms.point_cloud(seed=seed)
