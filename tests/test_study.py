"""A study as people keep one: a sheet, masks, groups, copies and mixed files."""

import shutil

import numpy as np
import openpyxl
import pandas as pd
import pydicom
import pytest
from PIL import Image
from pydicom.dataset import FileMetaDataset
from skimage import measure

import featlab as fl
from featlab.classroom import project
from featlab.cli import main

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
ROWS, COLS = np.indices((48, 60))
RADIUS = np.hypot(ROWS - 24, COLS - 28)
MASK = np.select([RADIUS < 8, RADIUS < 17], [255, 128]).astype(np.uint8)
INSIDE = MASK > 0


def picture(seed):
    return np.random.default_rng(seed).integers(0, 256, (48, 60, 3), np.uint8)


def save(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)


def table_of(source, **options):
    return fl.folder_table(source, progress=False, **options)


@pytest.fixture
def sheet(tmp_path):
    for n in range(3):
        save(tmp_path / f"pictures/細胞{n}.png", picture(n))
        save(tmp_path / f"outlines/{n}.png", MASK)
    rows = [f"pictures/細胞{n}.png,outlines/{n}.png,NA,00{n // 2}" for n in range(3)]
    (tmp_path / "study.csv").write_text("\n".join(["image,mask,label,group", *rows]), "utf-8")
    return tmp_path / "study.csv"


def test_everything_is_measured_inside_the_sheets_masks(sheet):
    table = table_of(sheet, groups=["shape", "statistical", "texture", "color"], parts=True)
    assert table.group.tolist() == ["000", "000", "001"]
    row, rgb = table.iloc[1], picture(1)
    grey = fl.images.to_grey(rgb)
    cytoplasm, nucleus = measure.regionprops(MASK, grey)
    assert (row.label, row.shape_area) == ("NA", INSIDE.sum())
    assert row.statistical_mean == pytest.approx(grey[INSIDE].mean())
    assert row.color_red_mean == pytest.approx(rgb[INSIDE, 0].mean() / 255, abs=1e-3)
    assert row.texture_contrast_d1 == pytest.approx(fl.texture.region_features(grey, MASK).contrast)
    assert row.statistical_part128_mean == pytest.approx(cytoplasm.intensity_mean)
    assert row.shape_part255_fraction == pytest.approx(nucleus.area / INSIDE.sum())


def test_a_workbook_typed_on_windows_gives_the_same_table(sheet):
    book = openpyxl.Workbook()
    book.active.append(["Our cells"])
    book.active.append(["Patient", "Class", "Image ", "Mask"])
    for n in range(3):
        book.active.append([f"00{n // 2}", "NA", f"Pictures\\細胞{n}.PNG", f".\\outlines\\{n}.png"])
    book.save(sheet.with_suffix(".xlsx"))
    pd.testing.assert_frame_equal(table_of(sheet.with_suffix(".xlsx")), table_of(sheet))


def test_the_command_reads_a_sheet_and_never_replaces_it(sheet):
    before, output = sheet.read_bytes(), sheet.with_name("out.csv")
    assert main(["features", str(sheet), "-o", str(sheet)]) == 1
    assert sheet.read_bytes() == before
    save(sheet.parent / "outlines/0.png", np.minimum(MASK, 128))
    options = ["--parts", "--spacing", "2", "0.25", "--levels", "2", "--limits", "0", "999"]
    assert main(["features", str(sheet), "-o", str(output), *options]) == 0
    written = pd.read_csv(output)
    assert written.shape_area[0] == INSIDE.sum() / 2
    assert written.statistical_entropy[0] == written.shape_part255_fraction[0] == 0
    assert written.statistical_part255_mean.isna().tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("mask", "cause"), [(MASK[:9] + 1, "its mask has"), (0 * MASK, "is empty"), (None, "no file")]
)
def test_a_bad_mask_is_named_with_its_picture(sheet, mask, cause):
    (sheet.parent / "outlines/1.png").unlink()
    if mask is not None:
        save(sheet.parent / "outlines/1.png", mask)
    with pytest.warns(UserWarning, match=f"Left out pictures/細胞1.png: .*{cause}"):
        assert len(table_of(sheet, groups="shape")) == 2


@pytest.mark.parametrize(
    ("suffix", "mask", "area"),
    [
        ("png", INSIDE, INSIDE.sum()),
        ("png", INSIDE.astype(np.uint8), INSIDE.sum()),
        ("png", ~INSIDE, INSIDE.sum()),
        ("png", np.dstack([0 * MASK, MASK, MASK // 255 * 200]), INSIDE.sum()),
        ("png", np.dstack([0 * MASK + 255, INSIDE * np.uint8(255)]), INSIDE.sum()),
        ("jpg", INSIDE * np.uint8(255), INSIDE.sum()),
        ("png", ROWS > 9, 38 * 60),
        ("png", ROWS >= 0, 48 * 60),
    ],
)
def test_masks_as_people_draw_them(tmp_path, suffix, mask, area):
    save(tmp_path / "in/a/1.bmp", picture(0))
    save(tmp_path / f"drawn/1_mask.{suffix}", mask)
    table = table_of(tmp_path / "in", masks=tmp_path / "drawn", groups="shape")
    assert table.shape_area.item() == pytest.approx(area, abs=3)


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("{}/{}.bmp", "{}/{}.png"),
        ("{}/{}.png", "{}/{}.bmp"),
        ("{}/x ({}).png", "{}/x ({})_mask.png"),
        ("images/{}/{}.png", "masks/{}/{}.png"),
        ("{}/images/{}.png", "{}/masks/{}.png"),
    ],
)
def test_masks_among_the_pictures_are_used_and_not_measured(tmp_path, image, mask):
    for n, label in enumerate("aab"):
        save(tmp_path / image.format(label, n), picture(n))
        save(tmp_path / mask.format(label, n), MASK)
    table = table_of(tmp_path, groups="shape")
    assert table.file[2] == image.format("b", 2)
    assert table.label.tolist() == list("aab")
    assert table.shape_area.tolist() == [INSIDE.sum()] * 3


def test_classes_named_mask_are_classes_and_stray_masks_are_noticed(tmp_path):
    save(tmp_path / "mask/1.png", picture(0))
    save(tmp_path / "photo/1.png", picture(1))
    assert table_of(tmp_path, groups="statistical").label.tolist() == ["mask", "photo"]
    save(tmp_path / "photo/drawn.png", MASK)
    with pytest.warns(UserWarning, match=r"\(photo/drawn.png\) have only flat tones"):
        table_of(tmp_path, groups="statistical")
    (tmp_path / "photo/drawn.png").rename(tmp_path / "mask/drawn.png")
    with pytest.warns(UserWarning, match="Left out mask/drawn.png: It is a mask"):
        assert len(table_of(tmp_path, groups="statistical")) == 2


def test_one_picture_at_three_depths_has_one_row(tmp_path):
    grey = picture(0)[..., 0] // 17 * 17
    save(tmp_path / "8.png", grey)
    save(tmp_path / "16.png", grey * np.uint16(257))
    twelve = (grey // 17 * np.uint16(273)).astype(">u2")
    (tmp_path / "12.pgm").write_bytes(b"P5 60 48 4095 " + twelve.tobytes())
    with pytest.warns(UserWarning, match="scaled to 0 to 255"):
        table = table_of(tmp_path, groups=["statistical", "texture", "color"])
    values = table.select_dtypes("number")
    assert values.statistical_mean.tolist() == pytest.approx([grey.mean()] * 3)
    np.testing.assert_allclose(values, values.iloc[[0, 0, 0]], rtol=1e-4, atol=1e-4)
    with pytest.raises(ValueError, match="mixes bit depths"):
        table_of(tmp_path, groups="statistical", limits=(0, 255))


def test_no_file_is_dropped_unnamed(tmp_path):
    save(tmp_path / "a.jp2", picture(0))
    save(tmp_path / "IMG1", picture(1), format="jpeg")
    (tmp_path / "raw.cr3").write_bytes(b"raw")
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.warns(UserWarning, match="raw.cr3"):
        table = table_of(tmp_path, groups="statistical")
    assert (table.file.tolist(), list(table.attrs["skipped"])) == (["IMG1", "a.jp2"], ["raw.cr3"])


def test_dicom_gives_its_own_spacing(tmp_path):
    rows, cols = np.indices((100, 200))
    scan = pydicom.Dataset()
    scan.file_meta = FileMetaDataset()
    scan.SOPClassUID, scan.PixelSpacing = pydicom.uid.CTImageStorage, [1, 0.5]
    scan.RescaleSlope, scan.RescaleIntercept = 1, -1024
    circle = np.hypot(rows - 50, cols / 2 - 50) < 40
    scan.set_pixel_data(circle * np.uint16(1100), "MONOCHROME2", 12)
    scan.save_as(tmp_path / "ct.dcm", enforce_file_format=True)
    row = table_of(tmp_path, groups=["shape", "color"]).iloc[0]
    found = row.shape_area, row.shape_longest_axis, row.shape_shortest_axis
    assert found == pytest.approx((np.pi * 40**2, 80, 80), rel=0.02)


def test_copies_are_named_and_join_their_groups(tmp_path, capsys):
    for n in range(8):
        save(tmp_path / f"{n}.png", picture(n))
    save(tmp_path / "again.bmp", picture(0))
    rows = [f"{n}.png,{'ab'[n % 2]},p{n}" for n in range(8)] + ["again.bmp,a,p2"]
    (tmp_path / "s.csv").write_text("\n".join(["image,label,group", *rows]))
    table = project.measure(tmp_path / "s.csv", groups="statistical", progress=False)
    assert table.group.tolist() == ["p0", "p1", "p0", "p3", "p4", "p5", "p6", "p7", "p0"]
    assert "copies of one picture: 0.png, again.bmp" in capsys.readouterr().out


def test_a_path_is_found_as_the_file_browser_shows_it(sheet, monkeypatch):
    (sheet.parent / "notebooks").mkdir()
    shutil.copy(sheet, sheet.parent / "notebooks/beside.csv")
    monkeypatch.chdir(sheet.parent / "notebooks")
    for typed in ("study.csv", "/study.csv", "../study.csv", f' "{sheet}" '):
        assert project.locate(typed).samefile(sheet)
    assert project.locate("beside.csv").samefile(project.locate("notebooks\\beside.csv"))
    with pytest.raises(FileNotFoundError, match="Copy Path"):
        project.locate("nothing.csv")
