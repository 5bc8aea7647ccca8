"""Photographs and everyday formats; names, folders and damaged files."""

import io
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import featlab as fl

PHOTO = Image.fromarray(fl.sample("chelsea", color=True)[100:140, 150:210])
FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "GIF", "PPM", "WEBP"]


def upload(data, name="mine.img"):
    file = io.BytesIO(data)
    file.name = name
    return file


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def viewed(data):
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    return np.asarray(
        Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("L"), int
    )


MODES = {
    "PNG": "1 L LA P RGB RGBA",
    "JPEG": "L RGB CMYK",
    "TIFF": "1 L LA P RGB RGBA CMYK",
    "BMP": "1 L P RGB",
    "GIF": "1 L P RGBA",
    "PPM": "1 L RGB",
    "WEBP": "RGB RGBA",
}


@pytest.mark.parametrize(("kind", "mode"), [(k, m) for k in MODES for m in MODES[k].split()])
def test_colour_models_give_the_grey_that_a_viewer_shows(kind, mode):
    image = PHOTO.convert(mode)
    if "A" in mode:
        image.putalpha(Image.linear_gradient("L").resize(image.size).point(lambda a: a * (a > 60)))
    data = saved(image, kind)
    grey = fl.read_image(upload(data))
    assert grey.dtype == np.uint8 and grey.flags.writeable and grey.flags.c_contiguous
    assert np.abs(grey - viewed(data)).max() <= 1
    assert np.array_equal(grey, fl.images.to_grey(fl.read_image(upload(data), color=True)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(10))
def test_orientation_is_as_a_viewer_shows_it(kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    data = saved(PHOTO, kind, exif=exif)
    grey = fl.read_image(upload(data))
    assert grey.shape == ((60, 40) if 5 <= orientation <= 8 else (40, 60))
    assert np.abs(grey - viewed(data)).max() <= 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("exif", [b"nonsense", b"II*\0", b"II*\0\x08\0\0\0\x09\0cut"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_exif_does_not_stop_a_photo(kind, exif):
    assert fl.read_image(upload(saved(PHOTO, kind, exif=b"Exif\0\0" + exif))).shape == (40, 60)


def test_a_phone_jpeg_with_a_second_picture_is_not_a_stack():
    data = saved(PHOTO, "MPO", save_all=True, append_images=[PHOTO.rotate(180)])
    assert Image.open(io.BytesIO(data)).n_frames == 2
    assert np.abs(fl.read_image(upload(data)) - viewed(data)).max() <= 1


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_stacks_and_animations_say_what_to_do(kind):
    data = saved(PHOTO, kind, save_all=True, append_images=[PHOTO.rotate(180)])
    with pytest.raises(ValueError, match=r"mine.img is (an animation|a stack of 2).*Save the"):
        fl.read_image(upload(data))


@pytest.mark.parametrize("maxval", [1, 15, 100, 255, 256, 1023, 4095, 65535])
def test_pgm_values_are_as_stored_whatever_the_maximum(maxval):
    values = np.array([[min(10, maxval), 0, maxval // 3, maxval]])
    header = f"\n# by a camera 12\n4 1\n{maxval}\n"
    binary = f"P5{header}".encode() + values.astype(">u2" if maxval > 255 else "u1").tobytes()
    text = f"P2{header}{' # 7'.join(f'{chr(10)}{v}' for v in values[0])}".encode()
    for data in (binary, text):
        image = fl.read_image(upload(data))
        assert np.array_equal(image, values) and image.flags.writeable
        assert image.dtype == (np.uint16 if maxval > 255 else np.uint8)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("name", ["硬幣 一.JPG", "wrong.png", "bare"])
def test_any_name_and_suffix(tmp_path, kind, name):
    (path := tmp_path / name).write_bytes(saved(PHOTO, kind))
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert fl.read_image(source).shape == (40, 60)
        assert not file.closed


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("read", [fl.read_image, fl.read_mask])
def test_a_cut_off_file_is_named(kind, read):
    data = saved(PHOTO, kind)
    for size in (0, 3, 10, 30, len(data) // 2, len(data) * 9 // 10):
        with pytest.raises(ValueError, match=r"(?s)^mine\.img .*\.$"):
            read(upload(data[:size]))


@given(st.sampled_from(FORMATS), st.integers(0, 200), st.integers(0, 255))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_changed_byte_gives_an_image_or_names_the_file(kind, place, byte):
    data = bytearray(saved(PHOTO, kind))
    data[place] = byte
    try:
        assert fl.read_image(upload(data)).ndim == 2
    except ValueError as error:
        assert str(error).startswith("mine.img ")


def test_what_is_not_an_image_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no file .*gone\.png"):
        fl.read_image(tmp_path / "gone.png")
    with pytest.raises(OSError, match="is a folder"):
        fl.read_image(tmp_path)
    with pytest.raises(ValueError, match=r"IMG_1.JPG is damaged"):
        fl.read_image(upload(b"\0\0\0\x18ftypheic" + bytes(200), "IMG_1.JPG"))
    with pytest.raises(ValueError, match="is not a PNG"):
        fl.read_image(upload(b"<html>Not found</html>"))
    with pytest.raises(ValueError, match="mode 'rb'"):
        fl.read_image(io.StringIO("P2"))
    with pytest.raises(TypeError, match="not ndarray"):
        fl.read_image(np.zeros((2, 2)))


def test_too_many_pixels_are_refused_before_decoding():
    jpeg, bmp, gif = (bytearray(saved(PHOTO, kind)) for kind in ("JPEG", "BMP", "GIF"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 20000, 20000)
    struct.pack_into("<ii", bmp, 18, 20000, 20000)
    struct.pack_into("<HH", gif, 6, 20000, 20000)
    largest = jpeg.copy()
    struct.pack_into(">HH", largest, jpeg.index(b"\xff\xc0") + 5, 65000, 65000)
    for data in (jpeg, largest, bmp, gif, b"P5 20000 20000 255 "):
        with pytest.raises(ValueError, match="over the limit of 250,000,000"):
            fl.read_image(upload(data))


@pytest.mark.filterwarnings("error")
def test_a_108_megapixel_photo_reads_quietly_and_leaves_pillow_alone():
    data, limit = saved(Image.new("L", (12000, 9000), 90), "JPEG"), Image.MAX_IMAGE_PIXELS
    image = fl.read_image(upload(data))
    assert image.shape == (9000, 12000) and image[-1, -1] == 90
    assert Image.MAX_IMAGE_PIXELS == limit < image.size


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["AVIF", "BMP", "GIF", "JPEG", "JPEG2000", "PNG", "WEBP"])
def test_pillows_limit_applies_to_no_format(kind, monkeypatch):
    photo = PHOTO.resize((1500, 1000))
    data = saved(photo, kind)
    expected = fl.read_image(upload(data))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 400_000)
    assert np.array_equal(fl.read_image(upload(data)), expected)
    if kind == "JPEG":
        assert np.array_equal(fl.read_image(upload(data[:-2])), expected)
    assert Image.MAX_IMAGE_PIXELS == 400_000


def test_a_colour_photo_is_never_held_whole_as_floats():
    file = upload(saved(PHOTO.resize((2000, 1500)), "JPEG"))
    tracemalloc.start()
    image = fl.read_image(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * image.size


def test_image_files_are_sorted_and_clutter_is_passed_over(tmp_path):
    root = tmp_path / ".inside a hidden folder"
    images = ["a/1.JPG", "a/b/2.Tif", "a/硬幣.png", "c.heic", "scan/1.2.840.5", "scan/IM01"]
    clutter = [
        ".DS_Store",
        "a/Thumbs.db",
        "a/._1.JPG",
        "__MACOSX/a/1.jpg",
        ".ipynb_checkpoints/3.png",
        "notes.txt",
        "scan/DICOMDIR",
        "folder.png/README",
    ]
    for name in images + clutter:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(bytes(128) + b"DICM" if "scan" in name else b"")
    assert fl.images.image_files(root) == [root / name for name in images]
    with pytest.raises(FileNotFoundError, match="no folder"):
        fl.images.image_files(root / "gone")
    with pytest.raises(NotADirectoryError, match="is a file"):
        fl.images.image_files(root / "c.heic")
