"""The tables, a module for each feature.

No key points in a circle, so a backup can be restored table by table.
"""

from pansa_service.storage.models.accounts import Attempt, Secret, SpentKey, Token, User
from pansa_service.storage.models.base import Base
from pansa_service.storage.models.bugs import Bug, ObservationsRow, Placement, ProbeRow, Survey
from pansa_service.storage.models.collections import Collection, Origin, SkippedFolder
from pansa_service.storage.models.comments import Comment, NoteReading, Thread
from pansa_service.storage.models.comparisons import ComparisonRow
from pansa_service.storage.models.courses import Course, Member, Role
from pansa_service.storage.models.diagnoses import (
    DiagnosisRow,
    DisagreementRow,
    FailedTestRow,
    WrongOutputRow,
)
from pansa_service.storage.models.drafts import Draft, DraftFile
from pansa_service.storage.models.files import Blob
from pansa_service.storage.models.notes import Note
from pansa_service.storage.models.operations import AuditEntry, Counter
from pansa_service.storage.models.problems import (
    Alias,
    Problem,
    ProblemTag,
    Revision,
    RevisionFile,
    WordsRow,
)
from pansa_service.storage.models.queue import Job, Worker
from pansa_service.storage.models.rejudges import Rejudge
from pansa_service.storage.models.rounds import (
    Announcement,
    Override,
    Participation,
    Round,
    RoundKind,
    RoundProblem,
    Scoring,
    Sighting,
)
from pansa_service.storage.models.runs import Run
from pansa_service.storage.models.submissions import COPIED_FROM_JUDGING, Judging, Submission
from pansa_service.storage.models.testsets import AddedTest, Hunt, TestRow, TestSetRow
from pansa_service.storage.models.traces import TraceRow

__all__ = [
    "COPIED_FROM_JUDGING",
    "AddedTest",
    "Alias",
    "Announcement",
    "Attempt",
    "AuditEntry",
    "Base",
    "Blob",
    "Bug",
    "Collection",
    "Comment",
    "ComparisonRow",
    "Counter",
    "Course",
    "DiagnosisRow",
    "DisagreementRow",
    "Draft",
    "DraftFile",
    "FailedTestRow",
    "Hunt",
    "Job",
    "Judging",
    "Member",
    "Note",
    "NoteReading",
    "ObservationsRow",
    "Origin",
    "Override",
    "Participation",
    "Placement",
    "ProbeRow",
    "Problem",
    "ProblemTag",
    "Rejudge",
    "Revision",
    "RevisionFile",
    "Role",
    "Round",
    "RoundKind",
    "RoundProblem",
    "Run",
    "Scoring",
    "Secret",
    "Sighting",
    "SkippedFolder",
    "SpentKey",
    "Submission",
    "Survey",
    "TestRow",
    "TestSetRow",
    "Thread",
    "Token",
    "TraceRow",
    "User",
    "WordsRow",
    "Worker",
    "WrongOutputRow",
]
