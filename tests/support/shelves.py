"""Problems with no statement and no built tests, as a collection's are."""

from sqlalchemy import select, update

from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.storage.models import Collection, Job, Problem, TestSetRow
from pansa_service.storage.states import TestSetStatus
from tests.support.packages import package_files


def numbered_package(number, title="Echo", keywords="", more=""):
    settings = f"problem_format_version: 2025-09\nname: '{title}'\nkeywords: [{keywords}]\n"
    return package_files(settings, {"pansa.yaml": f"aliases: ['{number}']\n{more}"})


def shelve(site, collection, number, *details, **named):
    """Adds the problem COLLECTION-NUMBER; `numbered_package` takes the other arguments."""
    slug = f"{collection}-{number}"
    import_problem(site.service, HOST, slug, numbered_package(number, *details, **named))
    with site.service.database.write() as session:
        shelf = session.scalar(select(Collection).filter_by(slug=collection))
        session.add(shelf := shelf or Collection(slug=collection, title=collection.title()))
        session.flush()
        problem = session.scalars(select(Problem).filter_by(slug=slug)).one()
        problem.collection_id = shelf.id
        session.query(Job).filter_by(problem_id=problem.id).delete()
        its_sets = update(TestSetRow).filter_by(problem_id=problem.id)
        session.execute(its_sets.values(status=TestSetStatus.UNBUILT))
