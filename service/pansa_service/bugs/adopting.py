"""Making a test of a probe that breaks accepted submissions, and then rejudging, in one request.

The steps are the ordinary ones: an added test, a new version that becomes active if it passes the
gate, and the preview of a rejudge. No result changes until someone applies that preview.
"""

from dataclasses import replace
from typing import Literal

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.messages import message
from pansa_problems.messages.documents import Sentence
from pansa_service.access.enrolment import viewer_of
from pansa_service.access.permissions import MANAGE_PROBLEM, require
from pansa_service.access.viewer import HOST, Viewer
from pansa_service.bugs.finding import find_survey
from pansa_service.errors import NotFound, Refusal
from pansa_service.problems.finding import active_set, require_active_set
from pansa_service.problems.surveys import lock_survey, queue_survey
from pansa_service.rejudges.previews import start_rejudge
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import ProbeRow, Problem, Rejudge, Survey, TestSetRow
from pansa_service.storage.models.bugs import Adoption
from pansa_service.storage.states import RejudgeStatus, TestSetStatus
from pansa_service.testsets.added import add_test
from pansa_service.testsets.building import regenerate
from pansa_service.views import View

_NOT_ACTIVE = message("The new version of the tests did not become active, so nothing is rejudged.")


class AdoptionView(View):
    status: Literal["building", "preview", "stopped"]
    version: int = Field(description="Of the tests, with the input among them")
    rejudge: int | None = Field(description="The preview, which is yours to apply or discard")
    error: Sentence | None


def adopt(service: Service, viewer: Viewer, slug: str, name: str, probe_id: int) -> AdoptionView:
    """A repeat, while the tests are being built, starts nothing more."""
    with service.database.read() as session:
        _, problem, survey = find_survey(session, viewer, slug, name)
        require(viewer, MANAGE_PROBLEM, problem)
        row = session.get(ProbeRow, probe_id)
        if not (row and survey and row.survey_id == survey.id):
            raise NotFound("This problem of the round has no input %(id)s.", id=probe_id)
        before, shown = survey.adoption, adoption_view(session, survey)
        if before and before.probe_id == probe_id and shown and shown.status == "building":
            return shown
        active = require_active_set(session, problem)
    version = active.version
    if not add_test(service, viewer, problem.slug, row.probe.input.encode()).in_active_version:
        key = f"probe {probe_id} after {version} and {before and before.version}"
        version = regenerate(  # the same seed, so that the other tests stay as they are
            service, viewer, problem.slug, seed=active.seed, activate=True, idempotency_key=key
        ).version
    with service.database.write() as session:
        lock_survey(session, survey.id)
        survey = session.get_one(Survey, survey.id)
        survey.adoption = Adoption(probe_id, version, viewer.id)
        queue_survey(session, survey)
    service.announce()
    return AdoptionView(status="building", version=version, rejudge=None, error=None)


def adoption_view(session: Session, survey: Survey) -> AdoptionView | None:
    """None once its rejudge has been applied or discarded."""
    if (adoption := survey.adoption) is None:
        return None
    error, status = adoption.error, _version_status(session, survey, adoption)
    if adoption.rejudge_id:
        rejudge = session.get(Rejudge, adoption.rejudge_id)
        if not rejudge or rejudge.status != RejudgeStatus.RUNNING:
            return None
    elif status not in (TestSetStatus.BUILDING, TestSetStatus.ACTIVE):
        active = active_set(session, survey.problem_id)
        if active and active.version > adoption.version:
            return None
        error = _NOT_ACTIVE
    return AdoptionView(
        status="stopped" if error else "preview" if adoption.rejudge_id else "building",
        version=adoption.version,
        rejudge=adoption.rejudge_id,
        error=error,
    )


def is_rejudge_due(session: Session, survey: Survey) -> bool:
    adoption = survey.adoption
    if adoption is None or adoption.rejudge_id or adoption.error:
        return False
    return _version_status(session, survey, adoption) == TestSetStatus.ACTIVE


def start_due_rejudge(service: Service, survey_id: int) -> None:
    """A worker does this in the name of whoever asked, with the rights that they have now."""
    with service.database.read() as session:
        survey = session.get(Survey, survey_id)
        if not (survey and (adoption := survey.adoption) and is_rejudge_due(session, survey)):
            return
        viewer = viewer_of(session, adoption.user_id, utc_now()) if adoption.user_id else HOST
        slug = session.get_one(Problem, survey.problem_id).slug
    try:
        rejudge = start_rejudge(service, viewer, problem=slug, changed_only=True)
        done = replace(adoption, rejudge_id=rejudge.id)
    except Refusal as refusal:
        done = replace(adoption, error=refusal.message)
    with service.database.write() as session:
        lock_survey(session, survey_id)
        if (survey := session.get(Survey, survey_id)) and survey.adoption == adoption:
            survey.adoption = done


def _version_status(session: Session, survey: Survey, adoption: Adoption) -> TestSetStatus | None:
    version = select(TestSetRow.status).filter_by(problem_id=survey.problem_id)
    return session.scalar(version.filter_by(version=adoption.version))
