"""Lets an explorer run the student's function beside the library's."""

from collections.abc import Callable
from types import EllipsisType
from typing import Any

import numpy as np

from featlab.classroom.explorer import BadSetting
from featlab.classroom.meaning import WrongForm, as_digits, as_mask, brief, numbers_in
from featlab.classroom.student_code import call, describe_error

type Yours = Callable[..., Any] | EllipsisType | None

_NOT_WRITTEN = "Write your function above and run its cell. Then run this cell again."


def _in_form_of(result: Any, like: Any, any_length: bool) -> Any:
    if isinstance(like, str):
        return as_digits(result) if like.isdigit() else str(result)
    if isinstance(like, tuple):
        if len(result) != len(like):
            raise WrongForm(f"It should give {len(like)} things, not {len(result)}.")
        return tuple(_in_form_of(*pair, any_length) for pair in zip(result, like, strict=True))
    wanted = np.asarray(like)
    if wanted.dtype == bool and wanted.ndim:
        return as_mask(result, wanted.shape)
    if isinstance(result, str) and wanted.ndim == 1:
        result = [int(digit) for digit in as_digits(result)]
    values = numbers_in(result)
    if wanted.ndim == 0 and values.size == 1:
        values = values.reshape(())
    if values.ndim != wanted.ndim or values.shape[any_length:] != wanted.shape[any_length:]:
        raise WrongForm(f"Its shape is {values.shape}, where {wanted.shape} is expected.")
    if np.iscomplexobj(values) and not np.iscomplexobj(wanted):
        values = np.real_if_close(values, 1e-9)
        if np.iscomplexobj(values):
            raise WrongForm("It holds complex numbers, where real ones are expected.")
    if np.isfinite(wanted).all() and not np.isfinite(values).all():
        raise WrongForm("It holds NaN or infinity. Look for a division by 0, or a logarithm of 0.")
    return values if values.ndim else values.item()


def run_yours(yours: Yours, *arguments: Any, like: Any, any_length: bool = False) -> Any:
    """The student's result for copies of the arguments, in the form of the library's, `like`.

    Whatever prevents that is raised as a BadSetting. With `any_length`, the first axis may differ.
    """
    if yours is ... or yours is None:
        raise BadSetting(_NOT_WRITTEN)
    if not callable(yours):
        raise BadSetting("Pass the function itself, without calling it: yours=my_function.")
    try:
        done = call(yours, arguments)
    except NotImplementedError:
        raise BadSetting(_NOT_WRITTEN) from None
    if done.failed:
        raise BadSetting(f"Your function raised {describe_error(done.result)}{done.clues}")
    if done.result is None:
        raise BadSetting(f"Your function gives None: is a return missing?{done.return_line}")
    try:
        return _in_form_of(done.result, like, any_length)
    except WrongForm as error:
        reason = str(error)
    except TypeError, ValueError, OverflowError:
        reason = f"It is {brief(done.result)}, where something like {brief(like)} is expected."
    raise BadSetting(
        f"Your function's result cannot be drawn. {reason}{done.return_line}{done.clues}"
    )
