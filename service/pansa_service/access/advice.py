"""When what staff write to a learner, as a comment or as a note on a bug, must wait."""

from pansa_service.access.feedback import is_sealed
from pansa_service.access.viewer import Viewer
from pansa_service.storage.models import Submission


def withholds_advice(viewer: Viewer, sent: Submission) -> bool:
    """Whether the viewer is the submission's sender, and advice on it would be unfair just now.

    That is so while they sit any exam, while the submission is sealed, and while its problem's exam
    switch is on. Nothing is withheld from staff.
    """
    return viewer.id == sent.user_id and (
        bool(viewer.sitting)
        or is_sealed(viewer, sent.round_id, sent.problem_id)
        or sent.problem.exam
    )
