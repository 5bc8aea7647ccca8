"""The largest values whose statistics a float can hold."""

from featlab.validation import Array

# Its fourth power is still finite.
_LARGEST = 1e75


def require_moderate(values: Array) -> None:
    if values.dtype.char == "d" and max(-values.min(), values.max()) > _LARGEST:
        raise ValueError(
            f"The image holds values beyond ±{_LARGEST:g}, whose powers overflow. "
            "Scale it down or, if they mark missing data, mask them out."
        )
