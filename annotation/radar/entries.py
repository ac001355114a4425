"""A line of the radar, as the page, the digest, the feed and the API all show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.corpus.models import Entity, Post
from annotation.corpus.reading import bag_keys, posts_by_key, present
from annotation.corpus.tree import Tree
from annotation.entities.sheets import Sheet, sheets
from annotation.labeling.kinds.type import NO_TYPE
from annotation.labeling.models import KindName
from annotation.projects.models import Member


@dataclass(frozen=True)
class Entry:
    sheet: Sheet
    best_post: Post | None

    @property
    def entity(self) -> Entity:
        return self.sheet.entity

    @property
    def type(self) -> str:
        """A person's type if there is one, else the model's."""
        verdict, prediction = self.sheet.verdicts.get(KindName.TYPE), self.sheet.prediction
        return "" if verdict == NO_TYPE else verdict or (prediction.best_type if prediction else "")

    @property
    def post(self) -> dict[str, Any] | None:
        return present(self.best_post, self.entity.names) if self.best_post else None

    def summary(self, tree: Tree) -> str:
        prediction = self.sheet.prediction
        kind = tree.label(self.type)
        if kind and KindName.TYPE not in self.sheet.verdicts:
            kind = _("%s (predicted)") % kind
        score = _("score %s") % f"{prediction.emerging_score:.0%}" if prediction else ""
        return ", ".join(filter(None, [kind, score, self.entity.discovery.day.isoformat()]))


def ranked_post_keys(sheet: Sheet) -> list[int]:
    """The entity's posts up to its cut-off, likeliest emerging context first."""
    if sheet.prediction is None:
        return bag_keys(sheet.entity, sheet.cutoff or sheet.entity.as_of)
    scores = sheet.prediction.post_scores
    return [int(key) for key in sorted(scores, key=scores.get, reverse=True)]


def entries(member: Member, entities: Sequence[Entity]) -> list[Entry]:
    listed = sheets(member.project, entities, member)
    best = [next(iter(ranked_post_keys(sheet)), 0) for sheet in listed]
    posts = posts_by_key(best)
    return [Entry(sheet, posts.get(key)) for sheet, key in zip(listed, best, strict=True)]


def digest(listed: Sequence[Entry], tree: Tree) -> str:
    """Plain text, to paste into a mail or a chat."""
    lines = []
    for entry in listed:
        lines.append(f"• {entry.entity.name}: {entry.summary(tree)}")
        if post := entry.post:
            lines.append("  " + " ".join([*"".join(post["parts"]).split(), *post["urls"][:1]]))
    return "\n".join(lines)
