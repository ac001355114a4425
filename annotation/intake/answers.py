"""The job that imports answers."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max

from annotation.corpus.bulk import batches
from annotation.corpus.entities import new_entity
from annotation.corpus.imports.entities import add_traced
from annotation.corpus.imports.source import Source
from annotation.corpus.models import Entity
from annotation.corpus.scanning import scan
from annotation.files.rows import too_large
from annotation.formats.choosing import ANSWER_FORMATS
from annotation.intake.campaigns import ITEMS_AT_ONCE, accounts_for, campaign_for, decide
from annotation.intake.models import ImportedItem
from annotation.intake.rows import COLUMNS, AnswerParser, Given
from annotation.jobs.running import Run
from annotation.labeling.campaigns import place
from annotation.labeling.models import Answer, Assignment, Basis, Campaign, Item, KindName, Standing
from annotation.labeling.serving import freeze
from annotation.planning import make_known
from annotation.projects.models import Project
from modeling.text import fold

ANSWER_LIMIT = 1_000_000
_LISTED_TYPES = 20

# Each item's key, and its answer from each annotator.
Sheet = dict[str, dict[str, Given]]


def _read(source: Source, parse: AnswerParser, run: Run) -> tuple[Sheet, int]:
    """Of one person's answers to an item, the latest counts, or else the last in the file."""
    sheet: Sheet = {}
    count = 0
    for count, given in enumerate(source.rows(COLUMNS, parse, run.stage(0, 0.1)), 1):
        if count > ANSWER_LIMIT:
            raise too_large("The file", ANSWER_LIMIT, "answers")
        answers = sheet.setdefault(f"{given.item}\n{fold(given.entity)}\n{given.post or ''}", {})
        earlier = answers.get(given.annotator)
        if not (earlier and earlier.answered_at and given.answered_at and earlier.answered_at > given.answered_at):
            answers[given.annotator] = given
    return sheet, count


def _entities(source: Source, project: Project, names: Collection[str], homograph: bool) -> dict[str, int]:
    """The entity of each name. Among namesakes, a first day is asked of a homograph and the rest of the other."""
    keys: dict[str, int] = {}
    for some in batches(names, 2000):
        namesakes = project.entities.filter(key__in=list(map(fold, some))).order_by("-pk")
        preferred = sorted(namesakes, key=lambda entity: entity.homograph == homograph)
        known = {entity.key: entity.merged_into_id or entity.pk for entity in preferred}
        fresh = [new_entity(project, name, homograph=homograph) for name in some if fold(name) not in known]
        if fresh:
            known |= zip((entity.key for entity in fresh), add_traced(source, project, fresh).keys, strict=True)
        keys |= {name: known[fold(name)] for name in some}
    return keys


def _add_items(campaign: Campaign, subjects: Mapping[str, Given], entities: Mapping[str, int]) -> dict[str, int]:
    by_key = Entity.objects.in_bulk({entities[given.entity] for given in subjects.values()})
    items = [Item(entity=by_key[entities[given.entity]], post_id=given.post) for given in subjects.values()]
    for position, item in enumerate(items, (campaign.items.aggregate(last=Max("position"))["last"] or 0) + 1):
        place(item, campaign, position)
    Item.objects.bulk_create(items)
    make_known(campaign.items.all())
    imported = [ImportedItem(item=item, key=key) for key, item in zip(subjects, items, strict=True)]
    ImportedItem.objects.bulk_create(imported)
    for item in items:
        freeze(item)
    return {each.key: each.item_id for each in imported}


def _add_answers(campaign: Campaign, given: Mapping[tuple[int, int], Given]) -> list[Answer]:
    """`given` is keyed by item and user. A changed label is a new revision, and after a ruling a late one."""
    items = campaign.items.filter(pk__in={item for item, _user in given})
    ruled = set(items.filter(basis=Basis.RULING).values_list("pk", flat=True))
    stored = Assignment.objects.filter(item__in=items).select_related("latest")
    assignments = {(each.item_id, each.user_id): each for each in stored}
    fresh, changed = [], []
    for (item, user), row in given.items():
        assignment = assignments.get((item, user)) or Assignment(campaign=campaign, item_id=item, user_id=user)
        if assignment.latest and assignment.latest.label == row.label:
            continue
        revision = assignment.latest.revision + 1 if assignment.latest else 1
        answer = Answer(item_id=item, user_id=user, revision=revision, key=f"import-{item}-{revision}")
        answer.label, answer.seconds, answer.late, answer.guideline_version = row.label, row.seconds, item in ruled, 1
        fresh.append(answer)
        changed.append(assignment)
    Answer.objects.bulk_create(fresh)
    for assignment, answer in zip(changed, fresh, strict=True):
        # Saving has stamped it with the present time.
        answer.created_at = given[answer.item_id, answer.user_id].answered_at or answer.created_at
        follow(assignment, answer)
    Answer.objects.bulk_update([new for new in fresh if given[new.item_id, new.user_id].answered_at], ["created_at"])
    Assignment.objects.bulk_update([each for each in changed if each.pk], ["latest", "independent", "standing"])
    Assignment.objects.bulk_create([each for each in changed if not each.pk])
    return fresh


def follow(assignment: Assignment, answer: Answer) -> None:
    assignment.latest = answer
    if not answer.late:
        assignment.independent = answer
    assignment.standing = Standing.COUNTED if assignment.independent_id else Standing.LATE


def _store(source: Source, run: Run, campaign: Campaign, sheet: Sheet) -> list[int]:
    """Return the revision of each answer that was added."""
    items = dict(ImportedItem.objects.filter(item__campaign=campaign).values_list("key", "item"))
    subjects = {key: next(iter(answers.values())) for key, answers in sheet.items() if key not in items}
    names = dict.fromkeys(given.entity for given in subjects.values())
    entities = _entities(source, run.project, names, campaign.kind == KindName.FIRST_DAY)
    scan(run.project, run.stage(0.1, 0.2))
    users = accounts_for(run.project, dict.fromkeys(name for answers in sheet.values() for name in answers))
    revisions = []
    for number, keys in enumerate(batches(sheet, ITEMS_AT_ONCE)):
        run.stage(0.2, 0.7)(number * ITEMS_AT_ONCE / len(sheet))
        with transaction.atomic():
            campaign.lock()
            items |= _add_items(campaign, {key: subjects[key] for key in keys if key in subjects}, entities)
            given = {(items[key], users[name]): row for key in keys for name, row in sheet[key].items()}
            if answers := _add_answers(campaign, given):
                campaign.lock_unless_closed()
                source.trace(campaign=campaign.pk, answers=[answer.pk for answer in answers])
        revisions += [answer.revision for answer in answers]
    return revisions


def import_answers(run: Run) -> dict[str, Any]:
    source, parse = Source(run, ANSWER_FORMATS), AnswerParser(run.project, run.params)
    sheet, read = _read(source, parse, run)
    if not sheet:
        return source.finish(added=0, updated=0, known=0)
    campaign = campaign_for(run.project, run.user, run.params["question"], run.params.get("campaign"))
    revisions = _store(source, run, campaign, sheet)
    decide(campaign, run.stage(0.7, 1), campaign.overlap)
    added = revisions.count(1)
    result = source.finish(added=added, updated=len(revisions) - added, known=read - len(revisions))
    return result | {"campaign": campaign.pk, "foreign_types": list(parse.foreign_types.values())[:_LISTED_TYPES]}
