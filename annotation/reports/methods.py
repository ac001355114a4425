"""The methods paragraph, written from the report itself so that it states what was computed."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from annotation.labeling.models import KindName
from annotation.reports.current import Report


def methods(report: Report) -> str:
    return " ".join([*_data(report), *_coefficients(report), *_kind(report), *_groups(report)])


def _data(report: Report) -> Iterator[str]:
    kappa = report["fleiss_kappa"]
    counts = {
        "answers": kappa["answers"],
        "items": kappa["items"],
        "annotators": sum(person["answers"] > 0 for person in report["annotators"]),
        "overlap": report["campaign"]["overlap"],
        **report["answers_left_out"],
    }
    shown = {name: f"{count:,}" for name, count in counts.items()}
    yield (
        _(
            "Agreement was computed on every item with two or more answers, before any item was dropped or ruled on "
            "(items: %(items)s; answers: %(answers)s; annotators: %(annotators)s; answers sought per item: "
            "%(overlap)s). Each answer is its author's last revision before any feedback, ruling or sight of the "
            "others' answers. Left out were practice answers (%(practice)s), hidden checks (%(check)s), late answers "
            "(%(late)s), later revisions (%(revised)s), skips (%(skipped)s), undone answers (%(undone)s) and items "
            "with a single answer (%(alone)s)."
        )
        % shown
    )
    if report["answers_left_out"]["tiebreak"]:
        yield (
            _("Answers asked for only because the first two people differed (%(tiebreak)s) were left out too.") % shown
        )
    if any(person["simulated"] and person["answers"] for person in report["annotators"]):
        yield _("Some of the annotators are simulated.")


def _coefficients(report: Report) -> Iterator[str]:
    yield _(
        "We report Fleiss' kappa (Fleiss 1971, in Gwet's form for unequal numbers of answers), Krippendorff's alpha "
        "with the nominal metric, Gwet's AC1 over the labels that were used, and raw agreement, the mean share of an "
        "item's pairs of answers that agree."
    )
    if report["fleiss_kappa"].get("library"):
        yield _("The overall kappa was computed by statsmodels.")
    if report["krippendorff_alpha"].get("library"):
        yield _("The overall alpha was computed by the krippendorff package.")
    yield _(
        "Intervals are at the 0.95 level, from linearised standard errors and Student's t, with the annotators "
        "taken as fixed. Where the standard error is zero, the interval is the Clopper-Pearson bound instead; where "
        "chance agreement exceeds 0.85 and a rare label has few items, it is widened to include Wilson's interval for "
        "those items."
    )
    if report["clustered_by_entity"]:
        yield _("Standard errors are clustered by entity.")


def _kind(report: Report) -> Iterator[str]:
    yield {
        KindName.EMERGING: _("Labels are binary: an entity is emerging if the annotator marked at least one post."),
        KindName.POST: _("Labels are binary: each item asks whether one post is an emerging context."),
        KindName.TYPE: _("Labels are fine types; the coarse figures first map each answer to its coarse type."),
        KindName.NOTABILITY: _(
            "Labels are notable, not notable, or a knowledge-base title, as given in the first round."
        ),
        KindName.FIRST_DAY: _(
            "Labels are exact days or “never”. Chance agreement on a day is near zero, so kappa is close to raw "
            "agreement unless “never” is common. Distances are taken between every two days given to the same item, "
            "and the median has Woodruff's interval."
        ),
    }[report["campaign"]["kind"]]


def _groups(report: Report) -> Iterator[str]:
    audit, assisted = (report[arm]["fleiss_kappa"]["items"] for arm in ("audit", "assisted"))
    if audit:
        text = _("Audit items (%s) were drawn at random by entity, and shown in date order with no model output.")
        yield text % f"{audit:,}"
    if assisted:
        text = _("Assisted items (%s) showed a model's ranking and suggestions where it had any.")
        yield text % f"{assisted:,}"
    if report["picked_items"]:
        text = _("A model chose %s of them; these are left out when assisted items are compared with audit items.")
        yield text % f"{report['picked_items']:,}"
    if audit and assisted:
        yield _("Overall figures pool both groups. Differences between the groups have Newcombe's interval.")
    yield _(
        "Pairs of annotators are compared by Cohen's kappa on the items that both answered, and reliability is "
        "estimated by Dawid-Skene with priors."
    )
    if report["answers_hash"]:
        yield _("The report was frozen when the campaign closed, with a SHA-256 hash of its answers.")
