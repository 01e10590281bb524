"""Reading the administrators' forms, and answering their buttons."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from flask import flash, request

from pansa_service.errors import Invalid, Refusal
from pansa_service.names import printable
from pansa_service.storage.columns import MAX_ID
from pansa_service.web.errors import explain


@contextmanager
def refusal_flashed() -> Iterator[None]:
    """For a button: a refusal is shown on the page that the browser goes back to."""
    try:
        yield
    except Refusal as refusal:
        flash(explain(refusal), "error")


def whole_number(name: str) -> int | None:
    text = request.form.get(name, "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise Invalid("%(text)s is not a whole number.", text=printable(text)) from None


def row_id(name: str) -> int | None:
    number = whole_number(name)
    if number is not None and not 0 < number <= MAX_ID:
        raise Invalid("No id is %(text)s.", text=printable(str(number)))
    return number


def milliseconds(name: str) -> int | None:
    """From a field in seconds."""
    text = request.form.get(name, "").strip()
    try:
        if text and not math.isfinite(float(text) * 1000):
            raise ValueError(text)
    except ValueError:
        raise Invalid("%(text)s is not a number of seconds.", text=printable(text)) from None
    return round(float(text) * 1000) if text else None


def upload(name: str) -> bytes | None:
    """None if no file was chosen."""
    file = request.files.get(name)
    return file.read() if file else None


def required_upload(name: str) -> bytes:
    data = upload(name)
    if data is None:
        raise Invalid("Choose a file to upload.")
    return data
