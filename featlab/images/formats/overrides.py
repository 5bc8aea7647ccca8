"""Settings that the decoding libraries keep for the whole process, changed only for a moment."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock

from PIL import Image

from featlab.images.formats.decoded import Refusal
from featlab.validation import MAX_PIXELS

_PILLOWS_LIMIT = RLock()


@contextmanager
def our_pixel_limit() -> Iterator[None]:
    """Pillow's own limit would warn of a phone's photograph, or refuse it."""
    with _PILLOWS_LIMIT:
        # Its AVIF decoder allows only half of the limit.
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, 2 * MAX_PIXELS
        try:
            yield
        except Image.DecompressionBombError, Image.DecompressionBombWarning:
            raise Refusal(
                f"is over the limit of {MAX_PIXELS:,} pixels. Crop it or scale it down."
            ) from None
        finally:
            Image.MAX_IMAGE_PIXELS = before


@contextmanager
def diverted_log(name: str, handle: Callable[[logging.LogRecord], None]) -> Iterator[None]:
    """Give a library's log records to `handle`, which may raise, instead of printing them."""

    def divert(record: logging.LogRecord) -> bool:
        handle(record)
        return False

    logging.getLogger(name).addFilter(divert)
    try:
        yield
    finally:
        logging.getLogger(name).removeFilter(divert)
