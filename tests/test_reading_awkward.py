"""Files as phones, scanners and laboratory programs really write them."""

import errno
import io

import imagecodecs
import numpy as np
import pillow_heif
import pydicom
import pytest
import tifffile
from PIL import Image, ImageOps
from pydicom import uid
from pydicom.encaps import encapsulate

import featlab as fl
from tests.test_reading_scans import DICOMS, GREY, RGB, dicom, tiff, written

RAMP = np.tile(np.arange(640, 3840, 16, np.uint16), (16, 1))


def saved(pixels, kind, **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def read(data, **options):
    return fl.read_image(io.BytesIO(data), **options)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_phone_formats_are_turned_upright_once(kind, orientation):
    pillow_heif.register_heif_opener()
    photo = Image.fromarray(RGB)
    photo.getexif()[274] = orientation
    image = read(saved(RGB, kind, exif=photo.getexif().tobytes(), quality=95), color=True)
    assert np.abs(image - np.asarray(ImageOps.exif_transpose(photo), int)).mean() < 4


@pytest.mark.parametrize(("mode", "pixels"), [("RGB;16", RGB), ("I;16", GREY)])
def test_ten_bit_heic_fills_sixteen_bits(mode, pixels):
    deep = pixels.astype(np.uint16) * 257
    pillow_heif.from_bytes(mode, (64, 48), deep.tobytes()).save(file := io.BytesIO(), quality=95)
    picture = fl.images.read_picture(file)
    assert picture.full_scale == 65535 and np.abs(picture.pixels / 257 - pixels).mean() < 3


def test_ten_bit_avif():
    data = imagecodecs.avif_encode(RGB.astype(np.uint16) * 4, level=95, bitspersample=10)
    assert np.abs(read(data, color=True) - RGB.astype(int)).mean() < 3


@pytest.mark.parametrize("container", ["jp2", "j2k"])
def test_jpeg_2000_keeps_its_values(container):
    data = imagecodecs.jpeg2k_encode(RAMP, codecformat=container, bitspersample=12, reversible=True)
    picture = fl.images.read_picture(io.BytesIO(data))
    assert np.array_equal(picture.pixels, RAMP) and picture.full_scale == 4095
    assert np.array_equal(read(saved(RGB, "JPEG2000"), color=True), RGB)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(options):
    data = saved(RGB, "JPEG", quality=90, **options)
    assert np.array_equal(read(data[:-2]), read(data))
    assert np.array_equal(read(data[:-1]), read(data))
    assert np.array_equal(read(data[:-2] + b"\0\0trailer\xff\x19" + bytes(99)), read(data))
    for length in range(len(data) - 4, 200, -7):
        with pytest.raises(ValueError, match="cut off"):
            read(data[:length])


@pytest.mark.parametrize(
    "header",
    [
        b"P5\n#a\n\n#b\n3 2\n255\n",
        b"P5#a\n3#b\n 2 #c 7\r\n #d\n255\n",
        b"P5 #" + b"x" * 9000 + b"\n3 2 255 ",
    ],
    ids=len,
)
def test_pgm_comments_may_stand_anywhere(header):
    assert read(header + b"\n# \x03\x04\x05").tolist() == [[10, 35, 32], [3, 4, 5]]


def test_imagej_display_tables_leave_the_values_alone():
    blue = np.outer([0, 0, 256], np.arange(256)).astype(np.uint16)
    assert np.array_equal(fl.read_image(tiff(GREY, imagej=True, colormap=blue), color=True), GREY)
    inverted = tiff(RAMP, photometric="miniswhite", description="ImageJ=1.54f", metadata=None)
    assert np.array_equal(fl.read_image(inverted), RAMP)


@pytest.mark.parametrize("pixels", [RAMP, RGB])
def test_a_tiff_with_no_photometric_tag(pixels):
    data = tiff(pixels, byteorder="<").getvalue().replace(b"\x06\x01\x03\0", b"\x07\x01\x03\0", 1)
    assert np.array_equal(read(data, color=True), pixels)


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits"])
def test_a_tiff_may_overstate_its_strip_but_not_lack_pixels(compression):
    data = tiff(RAMP, compression=compression).getvalue()
    with tifffile.TiffFile(file := io.BytesIO(data)) as opened:
        opened.pages[0].tags["StripByteCounts"].overwrite(opened.pages[0].databytecounts[0] + 64)
    assert np.array_equal(fl.read_image(file), RAMP)
    with pytest.raises(ValueError, match="cut off"):
        read(data[:-20])


def test_four_planes_are_not_taken_for_colour_and_alpha():
    planes, options = np.stack([RAMP] * 4), {"photometric": "rgb", "planarconfig": "separate"}
    with pytest.raises(ValueError, match="may be a stack"):
        fl.read_image(tiff(planes, **options))
    planes[3] = 65535
    assert np.array_equal(fl.read_image(tiff(planes, **options)), RAMP)


def compressed(frame, syntax, model, bits, stored=None):
    scan = dicom("SC_rgb_rle.dcm", PixelData=encapsulate([frame]), Rows=16, Columns=16)
    scan.PhotometricInterpretation, scan.SamplesPerPixel = model, 1 if "MONO" in model else 3
    scan.BitsAllocated, scan.BitsStored, scan.HighBit = bits, stored or bits, (stored or bits) - 1
    scan.file_meta.TransferSyntaxUID = syntax
    return fl.read_image(written(scan), color=True)[8, 8]


def filled(colour, dtype=np.uint8):
    return np.full((16, 16, *np.shape(colour)), colour, dtype)


def unmarked(jpeg):
    """With no marker or component name to say what its colours are."""
    while jpeg[3] in (0xE0, 0xEE):
        jpeg = jpeg[:2] + jpeg[4 + int.from_bytes(jpeg[4:6]) :]
    jpeg = jpeg.replace(b"R\x11\0G\x11\0B", b"\1\x11\0\2\x11\0\3")
    return jpeg.replace(b"\3R\0G\0B", b"\3\1\0\2\0\3")


@pytest.mark.parametrize(("model", "stored"), [("RGB", (200, 0, 0)), ("YBR_FULL", (60, 94, 228))])
def test_compressed_dicom_has_the_colours_that_its_header_says(model, stored):
    raw = {"colorspace": "RGB", "outcolorspace": "RGB"}
    lossy = unmarked(imagecodecs.jpeg8_encode(filled(stored), 100, **raw))
    lossless = imagecodecs.jpeg8_encode(filled(stored), lossless=True, **raw)
    for frame, syntax in [
        (lossy, uid.JPEGBaseline8Bit),
        (lossy, uid.JPEGExtended12Bit),
        (saved(filled((200, 0, 0)), "JPEG", quality=100), uid.JPEGBaseline8Bit),
        (lossless, uid.JPEGLosslessSV1),
        (unmarked(lossless), uid.JPEGLosslessSV1),
        (imagecodecs.jpegls_encode(filled(stored)), uid.JPEGLSLossless),
        (imagecodecs.jpeg2k_encode(filled(stored), codecformat="j2k", mct=False), uid.JPEG2000),
    ]:
        assert compressed(frame, syntax, model, 8) == pytest.approx((200, 0, 0), abs=2), syntax.name


def test_a_malformed_adobe_marker_does_not_overrule_the_header():
    with pytest.warns(UserWarning, match="implicit VR"):
        image = fl.read_image(DICOMS / "SC_rgb_jpeg.dcm", color=True)
    assert np.abs(image - dicom("SC_rgb_jpeg_dcmd.dcm").pixel_array.astype(int)).mean() < 1


def test_deep_colour_and_unused_bits_in_compressed_dicom():
    frame = imagecodecs.jpeg2k_encode(filled((60000, 0, 0), np.uint16), codecformat="j2k")
    assert compressed(frame, uid.JPEG2000Lossless, "YBR_RCT", 16).tolist() == [60000, 0, 0]
    frame = imagecodecs.jpeg8_encode(filled(32868, np.uint16), lossless=True, bitspersample=16)
    assert compressed(frame, uid.JPEGLosslessSV1, "MONOCHROME2", 16, stored=12) == 100


@pytest.mark.parametrize(
    "name", ["693_J2KI", "J2K_pixelrep_mismatch", "JPEG2000", "examples_jpeg2k"]
)
def test_jpeg_2000_dicom_agrees_with_pydicoms_decoder(name):
    scan = dicom(f"{name}.dcm", Modality="OT", RescaleSlope=1, RescaleIntercept=0)
    scan.pop("PixelPaddingValue", None)
    assert (
        np.abs(fl.read_image(written(scan), color=True) - scan.pixel_array.astype(int)).max() <= 1
    )


@pytest.mark.parametrize("declared", [None, ("SS", -2000), ("US", 63536)])
def test_ct_padding_is_not_a_tissue(declared):
    radius = np.hypot(*np.mgrid[-64:64, -64:64])
    stored = np.random.default_rng(0).normal(np.where(radius < 40, 1064, 24), 15).astype(np.int16)
    scan = dicom(PixelData=np.where(radius < 64, stored, -2000).tobytes())
    del scan.PixelPaddingValue
    if declared:
        scan.add_new("PixelPaddingValue", *declared)
    image = fl.read_image(written(scan))
    assert image[0, 0] == -1000 and np.array_equal(image[radius < 64], stored[radius < 64] - 1024)
    for method in (fl.threshold.otsu, fl.threshold.gamma):
        assert np.array_equal(image > method(image).value, radius < 40)


def test_spacing_and_full_scale():
    assert fl.images.read_spacing(written(dicom(PixelSpacing=[1, 0.5]))) == (1, 0.5)
    assert fl.images.read_spacing(written(dicom(PixelSpacing=[0, 0]))) is None
    assert fl.images.read_spacing(written(dicom(PixelSpacing=None, ImagerPixelSpacing=[2, 3]))) == (
        2,
        3,
    )
    measures, group = pydicom.Dataset(), pydicom.Dataset()
    measures.PixelSpacing, group.PixelMeasuresSequence = [0.25, 4], [measures]
    assert fl.images.read_spacing(written(dicom(SharedFunctionalGroupsSequence=[group]))) == (
        0.25,
        4,
    )
    assert fl.images.read_spacing(tiff(GREY)) is None
    files = (
        tiff(GREY),
        tiff(RAMP),
        tiff(RAMP / 2),
        written(dicom()),
        DICOMS / "examples_overlay.dcm",
    )
    assert [fl.images.read_picture(f).full_scale for f in files] == [255, 65535, None, None, 4095]


def test_a_structure_set_is_called_one():
    with pytest.raises(ValueError, match=r"is a DICOM RT Structure Set, .* as masks"):
        fl.read_image(DICOMS / "rtstruct.dcm")


@pytest.mark.parametrize("error", [ImportError("no codec"), OSError(errno.EIO, "disk failed")])
def test_the_machines_fault_is_not_blamed_on_the_picture(monkeypatch, error):
    def fail(*_):
        raise error

    data = saved(RGB, "PNG")
    monkeypatch.setattr(Image.Image, "crop", fail)
    with pytest.raises(type(error)) as caught:
        read(data)
    assert caught.value is error


def test_every_file_in_a_folder_is_an_image_or_can_be_named(tmp_path):
    images, others = ["Dr. Wu", "a.avif", "b.JP2", "photo"], ["BMI", "P1", "notes.txt", "raw.NEF"]
    for name in images:
        (tmp_path / name).write_bytes(saved(RGB, "JPEG"))
    for name in [*others, "Thumbs.db"]:
        (tmp_path / name).write_text(f"{name} is described in these notes")
    assert [file.name for file in fl.images.image_files(tmp_path)] == images
    assert [file.name for file in fl.images.other_files(tmp_path)] == others


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits"])
@pytest.mark.parametrize("layout", [{"rowsperstrip": 8}, {"tile": (16, 16)}], ids=str)
def test_a_short_strip_or_tile_is_refused_and_not_filled_with_black(compression, layout):
    data = tiff(RAMP, compression=compression, **layout).getvalue()
    with tifffile.TiffFile(file := io.BytesIO(data)) as opened:
        first, *others = opened.pages[0].databytecounts
        tag = "TileByteCounts" if "tile" in layout else "StripByteCounts"
        opened.pages[0].tags[tag].overwrite((first // 2, *others))
    with pytest.raises(ValueError, match="cut off"):
        fl.read_image(file)
