from functools import partial

from django.conf import settings
from django.db import transaction

from annotation.corpus.imports import entities, posts
from annotation.corpus.scanning import scan
from annotation.corpus.tree import builtin_tree
from annotation.demo.simulation import simulate
from annotation.files.tables import BadRowError, Columns, Row, read_table
from annotation.files.values import DateStyle
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import add_job
from annotation.labeling.campaigns import create_campaign
from annotation.labeling.models import KindName
from annotation.projects.models import Member, Project, Role, User
from annotation.projects.settings import create_project

SLUG = "demo"
# More than the preset's, so that a report on so few entities has audit figures to show.
_AUDIT_SHARE = 0.3


def _fixture(name: str, columns: Columns) -> list[Row]:
    with (settings.FIXTURES_DIR / "demo" / name).open("rb") as file:
        return [row for _, row in read_table(file, columns) if not isinstance(row, BadRowError)]


@transaction.atomic
def load_demo() -> None:
    """Create the demo project, unless it exists. This needs no model, so it is ready when the server is."""
    if Project.objects.filter(slug=SLUG).exists():
        return
    project, dates = create_project(None, slug=SLUG, name="Demo (invented posts)", discovering=True), DateStyle()
    parse_post = partial(posts.parse_post, project.pk, dates)
    parse_entity = partial(entities.parse_entity, project, builtin_tree(), dates)
    posts.add_posts(project, list(map(parse_post, _fixture("posts.jsonl", posts.COLUMNS))))
    entities.add_entities(project, list(map(parse_entity, _fixture("entities.jsonl", entities.COLUMNS))))
    scan(project)
    for name in ("simulated-a", "simulated-b"):
        user, _ = User.objects.get_or_create(username=name, simulated=True, defaults={"password": "!"})
        Member.objects.create(project=project, user=user, role=Role.ANNOTATOR)
    names = project.entities.filter(homograph=False)
    campaign = partial(create_campaign, project, None, audit_share=_AUDIT_SHARE)
    campaign(names, kind=KindName.EMERGING, name="Which names are new?")
    campaign(project.entities.all(), kind=KindName.FIRST_DAY, name="When did the new sense appear?")
    campaign(names.exclude(type=""), kind=KindName.TYPE, name="What kind of thing is it?")
    # Blind items need no prediction, so the reports have figures at once. The others wait for the models.
    simulate(project, blind_only=True)
    add_job(project, JobKind.ANALYZE)
    add_job(project, JobKind.SIMULATE)
