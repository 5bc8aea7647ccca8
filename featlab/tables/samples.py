"""Which pictures a study holds, each with its mask, label and group: from a folder or a sheet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from featlab import images
from featlab.tables.masks import looks_like_mask
from featlab.tables.sheets import read_sheet

type Source = str | PathLike[str]
type Skip = Callable[[str, str], None]

_HEADINGS = {
    "image": ("image", "images", "image path", "image file", "file", "file name", "path"),
    "mask": ("mask", "masks", "mask path", "mask file"),
    "label": ("label", "labels", "class", "class label"),
    "group": ("group", "groups", "patient", "patient id", "subject", "subject id"),
}
_MASK_WORDS = {
    *("mask", "masks", "seg", "segmentation", "segmentations", "gt", "ground", "truth"),
    *("groundtruth", "label", "labels", "annotation", "annotations", "lesion", "roi"),
}
_PICTURE_WORDS = {"image", "images", "img", "imgs", "picture", "pictures", "photo", "photos"}
_TEXTS = {".csv", ".tsv", ".xlsx", ".txt", ".md", ".json", ".xml", ".ipynb", ".py"}


class Sample(NamedTuple):
    """Paths are relative to the study's `root`. None means that the study has no such column."""

    file: str
    label: str
    group: str | None = None
    mask: str | None = None


def root(source: Source) -> Path:
    """The folder that a study's paths start from: the one given, or the one that holds the sheet."""
    path = Path(source).expanduser().absolute()
    return path.parent if path.is_file() else path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _on_disk(folder: Path, typed: str) -> str:
    """A typed path as the disk spells it, since Windows and macOS do not mind case or slashes."""
    path = Path()
    for name in Path(typed.strip('"').replace("\\", "/")).parts:
        here = folder / path
        if here.is_dir() and not (here / name).exists():
            alike = [entry.name for entry in here.iterdir() if _folded(entry.name) == _folded(name)]
            name = alike[0] if len(alike) == 1 else name
        path /= name
    return path.as_posix() if typed else ""


def _from_sheet(path: Path, skip: Skip) -> list[Sample]:
    sheet = read_sheet(path, [name for names in _HEADINGS.values() for name in names])
    columns = {role: sheet.column(*names) for role, names in _HEADINGS.items()}
    if columns["image"] is None:
        raise ValueError(
            f"{path} has no column headed 'image'. Its headings are {sheet.header}. "
            "Give each picture's path under that heading."
        )
    samples = []
    for number, row in sheet.rows.items():
        cells = {role: row[index] for role, index in columns.items() if index is not None}
        if not cells["image"]:
            skip(f"row {number}", "It names no image.")
            continue
        file = _on_disk(path.parent, cells["image"])
        mask = _on_disk(path.parent, cells["mask"]) if "mask" in cells else None
        samples.append(Sample(file, cells.get("label", ""), cells.get("group"), mask))
    # A column that was left empty is no column.
    unused = [role for role in ("group", "mask") if not any(getattr(s, role) for s in samples)]
    return [sample._replace(**dict.fromkeys(unused)) for sample in samples]  # type: ignore[arg-type]


def _words(file: str) -> list[str]:
    path = PurePosixPath(file)
    name = path.with_suffix("") if re.fullmatch(r"\.[A-Za-z]\w*", path.suffix) else path
    return re.findall(r"[^\W_]+", _folded(str(name)))


def _key(file: str) -> tuple[str, ...]:
    """What a picture's path shares with its mask's, as in images/7.jpg and masks/7_mask.png."""
    return tuple(word for word in _words(file) if word not in _MASK_WORDS | _PICTURE_WORDS)


def _by_key(files: list[str]) -> dict[tuple[str, ...], list[str]]:
    alike = defaultdict(list)
    for file in files:
        alike[_key(file)].append(file)
    return alike


def _listed(folder: Path) -> list[str]:
    return [file.relative_to(folder).as_posix() for file in images.image_files(folder)]


def _is_mask(file: Path) -> bool:
    try:
        return looks_like_mask(images.read_picture(file).pixels)
    except ValueError, OSError:
        return False


def _masks_among(folder: Path, files: list[str]) -> dict[str, str]:
    """Each picture that has a namesake of flat tones, and that namesake."""
    masks = {}
    for pair in _by_key(files).values():
        if len(pair) != 2:
            continue
        named = {file: sum(word in _MASK_WORDS for word in _words(file)) for file in pair}
        picture, mask = sorted(pair, key=named.__getitem__)
        if named[mask] > named[picture]:
            if _is_mask(folder / mask):
                masks[picture] = mask
        elif (flat := _is_mask(folder / mask)) != _is_mask(folder / picture):
            masks.update({picture: mask} if flat else {mask: picture})
    return masks


def _without_stray_masks(folder: Path, files: list[str], skip: Skip) -> list[str]:
    """Among photographs, a file that is called a mask and looks like one is no sample."""
    named = {file for file in files if _MASK_WORDS.intersection(_words(file))}
    others = [file for file in files if file not in named]
    if not named or not others or _is_mask(folder / others[0]):
        return files
    strays = {file for file in named if _is_mask(folder / file)}
    for file in sorted(strays):
        skip(file, "It is a mask, but of which picture is unclear. Pair the two in a sheet.")
    return [file for file in files if file not in strays]


def _from_folder(folder: Path, masks: Path | None, skip: Skip) -> list[Sample]:
    files = _listed(folder)
    for other in images.other_files(folder):
        if other.suffix.lower() not in _TEXTS:
            skip(other.relative_to(folder).as_posix(), "It is not a picture that featlab reads.")
    if masks is None:
        mask_of = _masks_among(folder, files)
        taken = set(mask_of.values())
        files = _without_stray_masks(folder, [file for file in files if file not in taken], skip)
    else:
        mask_of, files = {}, [file for file in files if masks not in (folder / file).parents]
    if 2 * len(mask_of) <= len(files):
        # To measure a few pictures inside masks, and the rest whole, would set those few apart.
        for file, mask in mask_of.items():
            skip(mask, f"It is the mask of {file}, but most pictures have none.")
        mask_of = {}
    # With images/ beside masks/, the classes are one level down.
    tops = {file.partition("/")[0] for file in files}
    depth = int(len(tops) == 1 and _folded(min(tops)) in _PICTURE_WORDS and bool(mask_of or masks))
    return [
        Sample(
            file,
            "".join(file.split("/")[:-1][depth : depth + 1]),
            mask=mask_of.get(file, "") if mask_of else None,
        )
        for file in files
    ]


def _with_masks_from(samples: list[Sample], masks: Path) -> list[Sample]:
    """Each mask has its picture's path, or the end of it if no other picture's ends so."""
    found = _by_key(_listed(masks))
    keys = {_key(sample.file) for sample in samples}
    owners = defaultdict(list)
    for key in keys:
        for start in range(len(key)):
            owners[key[start:]].append(key)

    def mask_of(file: str) -> str:
        key = _key(file)
        ends = [key] + [key[n:] for n in range(1, len(key)) if len(owners[key[n:]]) == 1]
        names = next((found[end] for end in ends if end in found), [])
        return (masks / names[0]).as_posix() if len(names) == 1 else ""

    return [sample._replace(mask=sample.mask or mask_of(sample.file)) for sample in samples]


def list_samples(source: Source, masks: Source | None, skip: Skip) -> list[Sample]:
    """A sheet's rows, or a folder's pictures. `skip(name, why)` hears of whatever is passed over."""
    path = Path(source).expanduser().absolute()
    mask_folder = None if masks is None else Path(masks).expanduser().absolute()
    if not path.exists():
        raise FileNotFoundError(f"There is no folder or sheet {path}. Check its name.")
    samples = _from_sheet(path, skip) if path.is_file() else _from_folder(path, mask_folder, skip)
    if not samples:
        raise ValueError(
            f"There are no images in {source}. Name a folder of them, or a sheet that lists them."
        )
    return samples if mask_folder is None else _with_masks_from(samples, mask_folder)
