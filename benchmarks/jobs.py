"""Each public function that works on an image, with what other libraries offer for the same job."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import mahotas
import numpy as np
import pywt
import SimpleITK as sitk
from scipy import ndimage, signal, stats
from skimage import color, feature, filters, graph, measure, morphology, segmentation, transform
from sklearn import cluster

import featlab as fl
from benchmarks.shape import PROPERTIES, skimage_hu
from benchmarks.texture import in_32_levels, scikit_features
from benchmarks.timing import photograph

ANGLES = np.radians(fl.texture.ANGLES)
DISC = morphology.disk(5)
RADII = np.arange(10, 14)


@dataclass
class Inputs:
    side: int
    dtype: str
    masked: bool

    @cached_property
    def image(self):
        return photograph(self.side, self.dtype)

    @cached_property
    def mask(self):
        return fl.phantoms.blobs(0.5, self.side) if self.masked else None

    @cached_property
    def shape(self):
        return fl.phantoms.silhouette("fish", self.side, angle=20).astype(self.dtype)

    @cached_property
    def boundary(self):
        return fl.shape.trace_boundary(self.shape)

    @cached_property
    def edges(self):
        return segmentation.find_boundaries(self.shape > 0, mode="inner").astype(self.dtype)

    @cached_property
    def labels(self):
        """Squares of 32 pixels, so that their number grows with the image."""
        across = self.side // 32
        return np.kron(np.arange(1, across**2 + 1).reshape(across, -1), np.ones((32, 32), int))

    @cached_property
    def rgb(self):
        return np.dstack([self.image, self.image.T, self.image[::-1]])

    @cached_property
    def itk(self):
        arrays = [self.image, self.mask * np.uint8(255)] if self.masked else [self.image]
        return [sitk.GetImageFromArray(array) for array in arrays]

    def pixels(self):
        """What a library that takes no mask must be given."""
        return self.image[self.mask] if self.masked else self.image

    def shape_bytes(self):
        return self.shape.astype(np.uint8, copy=False)


class Job(NamedTuple):
    name: str
    ours: Callable
    peers: dict[str, Callable]
    takes_mask: bool
    types: tuple[str, ...] = ("uint8", "uint16", "float64")
    peers_up_to: int = 4096


def job(function, *inputs, peers=None, masked=False, call=None, **options):
    """`inputs` name attributes of Inputs, or are plain arguments."""

    def ours(given):
        arguments = [getattr(given, name) if isinstance(name, str) else name for name in inputs]
        return (call or function)(*arguments, **({"mask": given.mask} if masked else {}))

    if inputs[0] == "boundary":
        options["types"] = ("uint8",)
    return Job(
        f"{function.__module__.split('.')[1]}.{function.__name__}",
        ours,
        peers or {},
        masked,
        **options,
    )


def scipy_autocorrelation(image):
    z = (image - image.mean()) / image.std()
    return signal.correlate(z, z, method="fft")


def numpy_spectrum(image):
    power = np.fft.fftshift(np.abs(np.fft.fft2(image - image.mean())) ** 2)
    return power / power.sum()


def contrast_by_filters(image):
    centre, whole = (ndimage.uniform_filter(image, side, output=float) for side in (3, 9))
    ring = (81 * whole - 9 * centre) / 72
    return np.abs(centre - ring) / np.maximum(np.maximum(centre, ring), 1e-12)


def morphology_job(name, code, in_mahotas):
    peers = {
        "scikit-image": lambda x: getattr(morphology, name)(x.shape > 0, DISC),
        "mahotas": lambda x: in_mahotas(x.shape > 0, DISC > 0),
        "OpenCV": lambda x: cv2.morphologyEx(x.shape_bytes(), code, DISC),
    }
    return job(getattr(fl.shape, name), "shape", DISC, peers=peers, peers_up_to=512)


def opencv_otsu(x):
    return cv2.threshold(
        in_32_levels(x.pixels()) if x.dtype == "float64" else x.pixels(), 0, 1, cv2.THRESH_OTSU
    )


def grey_levels(x, robust=False):
    """32 levels, and a 33rd for what is outside the mask."""
    image = x.image.clip(*np.percentile(x.pixels(), [0.5, 99.5])) if robust else x.image
    grey = in_32_levels(image)
    return np.where(x.mask, grey + 1, 0) if x.masked else grey


def scikit_kmeans(x):
    column = x.pixels().reshape(-1, 1)
    return cluster.KMeans(3, n_init=1, random_state=0).fit(column)


ITK_KITTLER = {"SimpleITK": lambda x: sitk.KittlerIllingworthThresholdImageFilter().Execute(*x.itk)}
shape, texture, relational = fl.shape, fl.texture, fl.relational

JOBS = [
    job(fl.quantize, "image", 32, masked=True),
    job(fl.images.to_grey, "rgb", peers={"scikit-image": lambda x: color.rgb2gray(x.rgb)}),
    job(
        fl.statistical.histogram,
        "image",
        masked=True,
        peers={"NumPy": lambda x: np.unique_counts(x.pixels())},
    ),
    job(
        fl.statistical.features,
        "image",
        masked=True,
        peers_up_to=512,
        peers={
            "SciPy": lambda x: (
                stats.describe(x.pixels().astype(float), axis=None),
                measure.shannon_entropy(x.pixels()),
            )
        },
    ),
    job(
        fl.statistical.central_moment,
        "image",
        3,
        masked=True,
        peers={"SciPy": lambda x: stats.moment(x.pixels().astype(float), 3, axis=None)},
    ),
    job(
        fl.statistical.local_contrast,
        "image",
        masked=True,
        peers={"SciPy": lambda x: contrast_by_filters(x.image)},
    ),
    job(
        fl.statistical.sobel,
        "image",
        masked=True,
        call=lambda image, mask: fl.statistical.sobel(image, mask).magnitude,
        peers={
            "scikit-image": lambda x: filters.sobel(x.image, x.mask),
            "OpenCV": lambda x: cv2.magnitude(
                cv2.Sobel(x.image, cv2.CV_64F, 1, 0), cv2.Sobel(x.image, cv2.CV_64F, 0, 1)
            ),
        },
    ),
    job(
        shape.features,
        "shape",
        peers={
            "scikit-image": lambda x: measure.regionprops_table(
                x.shape_bytes(), properties=("area", "perimeter", "solidity")
            )
        },
    ),
    job(
        shape.convex_hull,
        "shape",
        peers={"scikit-image": lambda x: morphology.convex_hull_image(x.shape)},
    ),
    job(
        shape.bounding_rectangle,
        "shape",
        peers={"OpenCV": lambda x: cv2.minAreaRect(cv2.findNonZero(x.shape_bytes()))},
    ),
    job(
        shape.perimeter_estimates,
        "shape",
        peers={"scikit-image": lambda x: measure.perimeter(x.shape)},
    ),
    job(
        shape.trace_boundary,
        "shape",
        peers={
            "scikit-image": lambda x: measure.find_contours(x.shape),
            "OpenCV": lambda x: cv2.findContours(
                x.shape_bytes(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
            ),
        },
    ),
    job(
        shape.approximate_polygon,
        "boundary",
        2,
        peers={
            "scikit-image": lambda x: measure.approximate_polygon(
                np.vstack([x.boundary, x.boundary[:1]]), 2
            ),
            "OpenCV": lambda x: cv2.approxPolyDP(x.boundary.astype(np.int32), 2, True),
        },
    ),
    job(
        shape.shape_number,
        "boundary",
        call=lambda points: shape.shape_number(shape.chain_code(points)),
    ),
    job(shape.fourier_signature, "boundary"),
    job(
        shape.hu_moments,
        "shape",
        peers={
            "scikit-image": lambda x: skimage_hu(x.shape),
            "OpenCV": lambda x: cv2.HuMoments(cv2.moments(x.shape)),
        },
    ),
    job(
        shape.equivalent_ellipse,
        "shape",
        peers={"scikit-image": lambda x: measure.inertia_tensor_eigvals(x.shape)},
    ),
    job(shape.feature_vector, "shape"),
    job(
        shape.hough_lines,
        "edges",
        peers={
            "scikit-image": lambda x: transform.hough_line_peaks(
                *transform.hough_line(x.edges), num_peaks=10
            ),
            "OpenCV": lambda x: cv2.HoughLines(
                x.edges.astype(np.uint8), 1, np.pi / 180, x.side // 8
            ),
        },
    ),
    job(
        shape.hough_circles,
        "edges",
        RADII,
        5,
        peers_up_to=512,
        peers={
            "scikit-image": lambda x: transform.hough_circle_peaks(
                transform.hough_circle(x.edges, RADII), RADII, 9, 9, total_num_peaks=5
            )
        },
    ),
    morphology_job("erosion", cv2.MORPH_ERODE, mahotas.erode),
    morphology_job("dilation", cv2.MORPH_DILATE, mahotas.dilate),
    morphology_job("opening", cv2.MORPH_OPEN, mahotas.open),
    morphology_job("closing", cv2.MORPH_CLOSE, mahotas.close),
    job(shape.pattern_spectrum, "shape", types=("uint8",)),
    job(
        shape.skeleton,
        "shape",
        types=("uint8",),
        peers_up_to=512,
        peers={"scikit-image": lambda x: morphology.skeletonize(x.shape)},
    ),
    job(
        texture.glcm,
        "image",
        masked=True,
        call=lambda image, mask: texture.glcm(image, levels=32, mask=mask),
        peers={"scikit-image": lambda x: feature.graycomatrix(grey_levels(x), [1], [0], 33)},
    ),
    job(
        texture.region_features,
        "image",
        masked=True,
        peers={
            "scikit-image": lambda x: scikit_features(grey_levels(x, True), ANGLES, 33),
            "mahotas": lambda x: mahotas.features.haralick(
                grey_levels(x, True), ignore_zeros=x.masked
            ),
        },
    ),
    job(texture.glcm_maps, "image", types=("uint8",)),
    job(
        texture.autocorrelation,
        "image",
        types=("uint8",),
        peers={"SciPy": lambda x: scipy_autocorrelation(x.image)},
    ),
    job(texture.power_spectrum, "image", peers={"NumPy": lambda x: numpy_spectrum(x.image)}),
    job(texture.haar_step, "image", peers={"PyWavelets": lambda x: pywt.dwt2(x.image, "haar")}),
    job(texture.wavelet_energies, "image", masked=True),
    job(texture.find_period, "image", types=("uint8",)),
    job(texture.feature_vector, "image", masked=True, types=("uint8",)),
    job(relational.quadtree, "image"),
    job(relational.shape_tree, "shape"),
    job(relational.connected_regions, "labels", types=("uint8",)),
    job(
        relational.region_graph,
        "labels",
        "image",
        peers_up_to=512,
        peers={"scikit-image": lambda x: graph.rag_boundary(x.labels, x.image.astype(float))},
    ),
    job(
        fl.region_table,
        "labels",
        types=("uint8",),
        peers={
            "scikit-image": lambda x: measure.regionprops_table(x.labels, properties=PROPERTIES)
        },
    ),
    job(
        fl.classify.cluster_pixels,
        "image",
        fl.classify.KMeans(3),
        masked=True,
        peers_up_to=512,
        peers={"scikit-learn": scikit_kmeans},
    ),
    job(
        fl.threshold.otsu,
        "image",
        masked=True,
        peers={"scikit-image": lambda x: filters.threshold_otsu(x.pixels()), "OpenCV": opencv_otsu},
    ),
    job(fl.threshold.kurita, "image", masked=True),
    job(fl.threshold.kittler, "image", masked=True, peers=ITK_KITTLER),
    job(fl.threshold.gamma, "image", masked=True, peers=ITK_KITTLER),
]
