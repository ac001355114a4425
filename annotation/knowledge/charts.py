"""A comparison as the bars of Figures 3 to 5 in Färber et al. (2016)."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

CHALLENGES = {
    1: gettext_lazy("Known form, known entity"),
    2: gettext_lazy("New form, known entity"),
    3: gettext_lazy("Known form, new entity"),
    4: gettext_lazy("New form, new entity"),
}


def _bar(title: object, value: float, most: float, **more: Any) -> dict[str, Any]:
    return {"title": title, "value": value, "width": f"{100 * value / most if most else 0:.2f}%", **more}


def charts_of(figures: dict[str, Any]) -> dict[str, Any]:
    """As in the paper, challenge 1 is left out of the bars, which it would dwarf."""
    challenges = [row | {"title": CHALLENGES[row["number"]]} for row in figures["challenges"]]
    drawn = challenges[1:]
    most_distinct = max(row[field] for row in drawn for field in ("entities", "forms"))
    most_mentions = max(row["mentions"] for row in drawn)
    covered = {
        _("Known entities"): figures["entities"]["known"],
        _("Known surface forms"): figures["forms"]["known"],
        _("New entities"): figures["entities"]["new"],
        _("New surface forms"): figures["forms"]["new"],
    }
    shares = {title: 100 * part["in_posts"] / max(1, part["total"]) for title, part in covered.items()}
    novel = figures["entities"]["new"]["total"]
    return {
        "challenges": challenges,
        "distinct": [
            (row, [_bar(_("Entities"), row["entities"], most_distinct), _bar(_("Forms"), row["forms"], most_distinct)])
            for row in drawn
        ],
        "coverage": [_bar(title, share, max(shares.values()), **covered[title]) for title, share in shares.items()],
        "mentions": [_bar(f"{row['number']}. {row['title']}", row["mentions"], most_mentions) for row in drawn],
        "named_share": figures["named"] / novel if novel else None,
    }
