"""The forms of the administration pages. Their labels are in the templates."""

import hashlib
from typing import Any

from flask_wtf.file import FileField, FileRequired
from werkzeug.datastructures import FileStorage
from wtforms import BooleanField, FloatField, IntegerField, SelectChoice, SelectField
from wtforms.validators import InputRequired, NumberRange, Optional, StopValidation
from wtforms.widgets import TextInput

from pansa_problems.editing import Details
from pansa_problems.limits import (
    DEFAULT_MEMORY_MIB,
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
    MIN_TIME_MS,
)
from pansa_problems.messages import SITE_LANGUAGES
from pansa_problems.reader.metadata import MAX_TITLE_LENGTH
from pansa_problems.verdicts import Verdict
from pansa_service.accounts.users import MAX_NAME_LENGTH
from pansa_service.storage.columns import MAX_ID
from pansa_service.storage.states import HiddenTests
from pansa_service.testsets.building import MAX_SEED
from pansa_service.web.formats import verdict_name
from pansa_service.web.forms import Form, line, request_key, text
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

_MAX_SLUG_LENGTH = 64
_MAX_NUMBER_LENGTH = 30


def _readable(form: Form, field: IntegerField) -> None:
    """Stop before `NumberRange`, which overflows on a very long number."""
    if field.process_errors:
        raise StopValidation
    if any(len(typed) > _MAX_NUMBER_LENGTH for typed in field.raw_data or ()):
        raise StopValidation(_("This number is too long."))


def _whole_number(
    least: int, most: int | None = None, *, required: bool = False, **options: Any
) -> IntegerField:
    presence = InputRequired() if required else Optional()
    return IntegerField(validators=[presence, _readable, NumberRange(least, most)], **options)


class KeyedForm(Form):
    """A form that makes something, and must make it once however often it is sent."""

    key = request_key()

    def idempotency_key(self) -> str | None:
        """The same for a double click or a reload, and another if anything was changed."""
        if not self.key.data:
            return None
        sent = [_digest(f.data) if isinstance(f.data, FileStorage) else f.data for f in self]
        return hashlib.sha256(ascii(sent).encode()).hexdigest()


class ZipForm(KeyedForm):
    """How the files in a zip are to be read."""

    encoding = SelectField(
        default="",
        choices=lambda: [
            SelectChoice("", _("Guess")),
            SelectChoice("utf-8", "UTF-8"),
            SelectChoice("cp949", _("Korean (CP949)")),
            SelectChoice("cp1252", _("Western (Windows-1252)")),
        ],
    )
    keep_data = BooleanField()

    def reading_options(self) -> dict[str, Any]:
        return {"encoding": self.encoding.data or None, "keep_data": self.keep_data.data}


class HiddenTestsForm(Form):
    hidden_tests = SelectField(
        choices=[SelectChoice(each.value, each.value) for each in HiddenTests],
        validators=[Optional()],
    )

    def hidden_tests_chosen(self) -> HiddenTests | None:
        """None if the form did not ask, as a script's may not."""
        return HiddenTests(self.hidden_tests.data) if self.hidden_tests.data else None


class _UploadForm(ZipForm, HiddenTestsForm):
    hidden = BooleanField(default=lambda: not viewer().is_admin)  # a teacher's may be for an exam
    replace = BooleanField()


class ImportForm(_UploadForm):
    package = FileField(validators=[FileRequired()])
    slug = line(_MAX_SLUG_LENGTH)


class OneStepForm(_UploadForm):
    """A statement and a zip of tests, sent at once. The zip may hold the statement instead."""

    slug = line(_MAX_SLUG_LENGTH, required=True)
    language = SelectField(choices=[SelectChoice(*each) for each in SITE_LANGUAGES.items()])
    title = line(MAX_TITLE_LENGTH)
    statement = text(None)
    time_limit = FloatField(
        validators=[Optional(), _readable, NumberRange(MIN_TIME_MS / 1000, MAX_TIME_MS // 1000)]
    )
    memory = _whole_number(MIN_MEMORY_MIB, MAX_MEMORY_MIB)
    tests = FileField(validators=[FileRequired()])
    solution = FileField()
    samples = _whole_number(0)

    def details(self) -> Details:
        seconds = self.time_limit.data
        time_limit_ms = None if seconds is None else round(seconds * 1000)
        words = (self.language.data or "", self.title.data or "", self.statement.data or "")
        return Details(*words, time_limit_ms, self.memory.data or DEFAULT_MEMORY_MIB)


class FunctionForm(KeyedForm):
    source = text(None)
    file = FileField()
    slug = line(_MAX_SLUG_LENGTH)
    hidden = BooleanField(default=lambda: not viewer().is_admin)  # a teacher's may be for an exam


class RegenerateForm(KeyedForm):
    # Not a number input, in which a browser would round a seed of 64 bits.
    seed = _whole_number(-MAX_SEED, MAX_SEED, widget=TextInput())
    activate = BooleanField(default=True)
    mutants = BooleanField()


class AddedTestForm(Form):
    input = text(None)
    file = FileField()


class RejudgeForm(Form):
    problem = SelectField(default="", validate_choice=False)  # the use case looks the name up
    verdict = SelectField(
        default="",
        choices=lambda: [
            SelectChoice("", _("Any")),
            *(SelectChoice(v.value, f"{v} · {verdict_name(v)}") for v in Verdict),
        ],
    )
    submission = _whole_number(1, MAX_ID)
    changed_only = BooleanField()


class UserForm(Form):
    name = line(MAX_NAME_LENGTH, required=True)
    admin = BooleanField()
    teacher = BooleanField()
    key = request_key()


def _digest(upload: FileStorage) -> tuple[str | None, str]:
    """The upload's name and a hash of its content, which is never held whole."""
    stream: Any = upload.stream
    digest = hashlib.file_digest(stream, "sha256").hexdigest()
    stream.seek(0)
    return upload.filename, digest
