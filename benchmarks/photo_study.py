"""`featlab features` on a study of 12-megapixel photos, beside a short scikit-image script.

python -m benchmarks.photo_study [--photos 200] [--width 4000]

The photos are phantoms: a textured, coloured shape on a noisy table, with a mask. Each program is
timed from start to finish, with the masks and without. Memory is that of all its processes together.
The script would take many minutes, so it is timed on the first 20 photos, and scaled.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

import featlab as fl
from benchmarks.timing import print_table

DISTINCT = 4
FOR_THE_PEER = 20
PEER = """
import sys
from pathlib import Path
import numpy as np, pandas as pd
from skimage import color, feature, filters, io, measure, util

sheet, rows = Path(sys.argv[1]), []
for row in pd.read_csv(sheet, nrows=int(sys.argv[2])).to_dict("records"):
    rgb = io.imread(sheet.parent / row["image"])
    grey = util.img_as_ubyte(color.rgb2gray(rgb))
    if "mask" in row:
        mask = io.imread(sheet.parent / row["mask"]) > 0
    else:
        mask = grey > filters.threshold_otsu(grey)
    region = max(measure.regionprops(measure.label(mask), rgb), key=lambda r: r.area)
    # 32 levels, and a spare one for what lies outside the mask.
    patch = (grey[region.slice] // 8 + 1) * region.image if "mask" in row else grey // 8 + 1
    counts = feature.graycomatrix(patch, [1, 4], np.arange(4) * np.pi / 4, 33, True)[1:, 1:]
    names = "contrast", "homogeneity", "ASM", "correlation", "entropy"
    rows.append([
        region.area, region.perimeter, region.solidity, region.eccentricity, *region.moments_hu,
        *region.intensity_mean, *region.intensity_std, measure.shannon_entropy(patch),
        *np.concatenate([feature.graycoprops(counts, name).mean(axis=1) for name in names]),
    ])
pd.DataFrame(rows).to_csv(sheet.with_name("peer.csv"))
"""


def make_study(folder: Path, photos: int, width: int) -> None:
    """A few files, listed over and over: neither program remembers a picture."""
    size = width, width * 3 // 4
    for n in range(DISTINCT):
        outline = fl.phantoms.silhouette("disc", 512, scale=0.8, wobble=0.2, seed=n)
        mask = np.asarray(Image.fromarray(outline * np.uint8(255)).resize(size)) > 127
        surface = np.asarray(Image.fromarray(fl.sample("gravel")).resize(size)) // 3 + 140
        noise = np.random.default_rng(n).integers(0, 12, mask.shape, np.uint8)
        grey = np.where(mask, surface, np.uint8(50)) + noise
        Image.fromarray(np.dstack([grey, grey - 20, grey // 2])).save(
            folder / f"{n}.jpg", quality=90
        )
        Image.fromarray(mask * np.uint8(255)).save(folder / f"{n}.png")
    numbers = [n % DISTINCT for n in range(photos)]
    (folder / "masks.csv").write_text(
        "image,mask\n" + "".join(f"{n}.jpg,{n}.png\n" for n in numbers)
    )
    (folder / "plain.csv").write_text("image\n" + "".join(f"{n}.jpg\n" for n in numbers))


def run(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - start, peak / 1e6


def compare(sheet: Path, photos: int) -> list[object]:
    options = "--quiet", "--groups", "shape", "statistical", "texture", "color"
    ours = run("-m", "featlab", "features", sheet, "-o", sheet.with_name("ours.csv"), *options)
    seconds, memory = run("-c", PEER, sheet, str(FOR_THE_PEER))
    theirs = seconds * max(1, photos / FOR_THE_PEER), memory
    return [sheet.stem, *ours, *theirs, theirs[0] / ours[0]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=200)
    parser.add_argument("--width", type=int, default=4000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        make_study(Path(scratch), arguments.photos, arguments.width)
        print_table(
            ["study", "featlab, s", "MB", "scikit-image, s", "MB", "ratio"],
            (
                compare(Path(scratch) / name, arguments.photos)
                for name in ("masks.csv", "plain.csv")
            ),
        )
