"""Otsu's threshold and its maximum-likelihood relatives, and flattening (lessons 14 and 15)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
