"""Queries and bodies that several routes take."""

from typing import Any, TypeVar

from flask import request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pansa_service.errors import Invalid
from pansa_service.names import printable
from pansa_service.queue.wakeups import MAX_WAIT_S
from pansa_service.storage.columns import MAX_ID
from pansa_service.views import MAX_PAGE_SIZE, PAGE_SIZE

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class Wait(BaseModel):
    wait: float = Field(
        default=0,
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to wait for the work to end; no wait is longer than {MAX_WAIT_S}.",
    )


class Paging(BaseModel):
    cursor: int = Field(default=MAX_ID, ge=1, le=MAX_ID, description="`next` of the page before")
    limit: int = Field(default=PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


B = TypeVar("B", bound=Body)


def read_body(shape: type[B]) -> B:
    """JSON, or a form whose `bytes` fields may be files, which arrive just as they were saved."""
    data: Any
    # `curl -d '{...}'` calls JSON a form.
    if request.mimetype in _FORMS and not _is_json_in_disguise():
        files = {name: upload.read() for name, upload in request.files.items()}
        data = {**request.form.to_dict(), **files}
    else:
        data = request.get_json()
    try:
        return shape.model_validate(data, strict=False)
    except ValidationError as error:
        causes = [
            f"{printable('.'.join(map(str, cause['loc']))) or 'the body'}: {cause['msg']}"
            for cause in error.errors()[:10]
        ]
        raise Invalid("%(causes)s", causes="; ".join(causes)) from None


def idempotency_key() -> str | None:
    """The caller's name for this request, by which a repeat of it is recognised."""
    return request.headers.get("Idempotency-Key")


def _is_json_in_disguise() -> bool:
    return request.mimetype == _FORMS[1] and request.get_data().lstrip().startswith(b"{")
