"""The three questions of a look-up. Each step stores its answer, so the work can stop after any of them."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from urllib.parse import quote

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.corpus.models import Entity
from annotation.corpus.tree import tree_of
from annotation.knowledge.models import LinkStatus, Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.storing import Entry, add_entries, remove_aliases
from annotation.labeling.labels import prediction_of
from annotation.lookup import wikidata, wikipedia
from annotation.lookup.client import Client
from annotation.lookup.models import AskedName, FoundPage
from annotation.lookup.wikipedia import Page
from annotation.projects.models import Project
from modeling.knowledge.titles import is_disambiguation, surface
from modeling.text import fold

# An emerging name may get its article any day.
_ASK_AGAIN_AFTER = timedelta(days=7)
_DISAMBIGUATION = {"en": "disambiguation", "ja": "曖昧さ回避"}
# Servers refuse a URL of more than about 8,000 characters.
_URL_ROOM = 6000


def names_due(project: Project) -> QuerySet[Entity]:
    """New names, and after a week those with no article of their own. A namesake's article is not their own."""
    asked = project.asked_names.values("key")
    recent = asked.filter(asked_at__gt=timezone.now() - _ASK_AGAIN_AFTER)
    has_article = Q(key__in=asked.filter(page__isnull=False, redirect=False)) & ~Q(link__status=LinkStatus.NAMESAKE)
    return project.entities.current().exclude(key__in=recent).exclude(has_article)


def pages_due(project: Project) -> QuerySet[FoundPage]:
    return project.found_pages.filter(Q(date_asked=False) | Q(type_asked=False))


class Steps:
    def __init__(self, project: Project, client: Client) -> None:
        self.project, self.client = project, client
        self.ontology, self.tree = Ontology(project), tree_of(project)
        self.changed: set[str] = set()  # folded names whose links may be out of date

    def take_one(self) -> bool:
        """Tell whether there was anything to ask. Pages that were found are finished before more are sought."""
        pages = self.project.found_pages.order_by("pk")
        if untyped := list(pages.filter(type_asked=False)[: wikidata.ITEMS_PER_REQUEST]):
            self._ask_types(untyped)
        elif undated := pages.filter(date_asked=False).first():
            self._ask_date(undated)
        elif batch := self._next_names():
            self._ask_names(batch)
        else:
            return False
        return True

    def _titles_for(self, entity: Entity) -> Iterator[str]:
        """The name; with capitals, since only a title's first letter ignores case; and with likely qualifiers."""
        name, prediction = wikipedia.as_title(entity.name), prediction_of(entity)
        capitalised = " ".join(word.capitalize() for word in name.split()) if name.islower() or name.isupper() else name
        yield from (name, capitalised)
        if name and (known := self.tree.get(entity.type or (prediction.best_type if prediction else ""))):
            yield f"{name} ({known.label_ja if self.project.language == 'ja' else known.label_en})"
        yield name and f"{name} ({_DISAMBIGUATION[self.project.language]})"

    def _next_names(self) -> list[tuple[Entity, list[str]]]:
        batch, titles = [], list[str]()
        newest = names_due(self.project).select_related("prediction").order_by("-pk")
        for entity in newest[: wikipedia.TITLES_PER_REQUEST]:
            own = list(dict.fromkeys(filter(None, map(wikipedia.as_title, self._titles_for(entity)))))
            titles += own
            if len(titles) > wikipedia.TITLES_PER_REQUEST or len(quote("|".join(titles))) > _URL_ROOM:
                break
            batch.append((entity, own))
        return batch

    def _ask_names(self, batch: list[tuple[Entity, list[str]]]) -> None:
        titles = list(dict.fromkeys(title for _, own in batch for title in own))
        found = wikipedia.find_pages(self.client, self.project.language, titles) if titles else {}
        # "X (disambiguation)" shows that X has other senses, even where it redirects to a page with another name.
        entries = [
            Entry(asked, disambiguation=True)
            if is_disambiguation(asked)
            else Entry(page.title, disambiguation=page.disambiguation, aliases=[asked] if page.redirected else [])
            for asked, page in found.items()
            if page.disambiguation or not is_disambiguation(asked)
        ]
        with transaction.atomic():
            remove_aliases(self._snapshot(), titles)
            self._store(entries)
            for entity, own in batch:
                self._note(entity, [found[title] for title in own if title in found])

    def _note(self, entity: Entity, pages: list[Page]) -> None:
        articles = sorted((page for page in pages if not page.disambiguation), key=lambda page: page.redirected)
        stored = [
            self.project.found_pages.get_or_create(
                title=page.title, defaults={"item": page.item, "type_asked": not page.item}
            )[0]
            for page in articles
        ]
        answer = {
            "name": entity.name,
            "asked_at": timezone.now(),
            "page": next(iter(stored), None),
            "redirect": bool(articles) and articles[0].redirected,
            "disambiguation": len(articles) < len(pages),
        }
        AskedName.objects.update_or_create(project=self.project, key=entity.key, defaults=answer)
        self.changed.add(entity.key)

    def _ask_types(self, pages: list[FoundPage]) -> None:
        found = wikidata.classes_of(self.client, sorted({page.item for page in pages}))
        typer = wikidata.Typer(self.project)
        for page in pages:
            classes = found.get(page.item, wikidata.Classes([], []))
            page.type_asked, page.instance_of, page.type = True, classes.instance_of, typer.type_of(classes)
        self._finish(pages, ["type_asked", "instance_of", "type"])

    def _ask_date(self, page: FoundPage) -> None:
        page.date_asked, page.created = True, wikipedia.creation_day(self.client, self.project.language, page.title)
        self._finish([page], ["date_asked", "created"])

    @transaction.atomic
    def _finish(self, pages: list[FoundPage], fields: list[str]) -> None:
        FoundPage.objects.bulk_update(pages, fields)
        self._store(Entry(page.title, type=page.type, created=page.created) for page in pages)
        self.changed.update(self.project.asked_names.filter(page__in=pages).values_list("key", flat=True))
        self.changed.update(fold(surface(page.title)) for page in pages)

    def _snapshot(self) -> Snapshot:
        today = {"as_of": timezone.now().date()}
        return Snapshot.objects.update_or_create(project=self.project, looked_up=True, defaults=today)[0]

    def _store(self, entries: Iterable[Entry]) -> None:
        add_entries(self._snapshot(), list(entries), self.ontology)
