"""The report's codes and numbers in the language of the interface."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

COEFFICIENTS = ["fleiss_kappa", "krippendorff_alpha", "gwet_ac1", "percent_agreement"]
DAY_MEASURES = ["found_kappa", "found_agreement", "within_one_day", "median_distance"]

MEASURES = {
    "fleiss_kappa": _("Fleiss' kappa"),
    "krippendorff_alpha": _("Krippendorff's alpha"),
    "gwet_ac1": _("Gwet's AC1"),
    "percent_agreement": _("Raw agreement"),
    "found_kappa": _("Kappa, found or never"),
    "found_agreement": _("Raw agreement, found or never"),
    "within_one_day": _("Pairs within one day"),
    "median_distance": _("Median distance in days"),
    "matches_model": _("Answers that match the model"),
}
_UNITS = {
    **dict.fromkeys(["percent_agreement", "found_agreement", "within_one_day", "matches_model"], "percent"),
    "median_distance": "days",
}
REASONS = {
    "no_answers": _("There are no answers."),
    "no_overlap": _("No item was answered by two annotators."),
    "one_label": _("Every answer is the same label, so chance alone explains the agreement."),
    "one_item": _("Only one item was answered by two annotators."),
    "no_day_pairs": _("No item was given a day by two annotators."),
}
SHORT_REASONS = {
    "no_answers": _("No answers"),
    "no_overlap": _("No shared items"),
    "one_label": _("Only one label"),
    "one_item": _("Only one item"),
    "no_day_pairs": _("No pairs of days"),
}
LEFT_OUT = {
    "alone": _("The only answer to its item"),
    "practice": _("Practice answers"),
    "check": _("Answers to hidden checks"),
    "late": _("Too late to count"),
    "revised": _("Revised after feedback, a ruling or closing"),
    "tiebreak": _("Asked for only because two people differed"),
    "skipped": _("Skipped"),
    "undone": _("Undone"),
}
ARMS = {"audit": _("Audit (blind)"), "assisted": _("Assisted")}
# Landis and Koch's (1977) names, each with the kappa at which it ends.
BANDS = [
    (0.0, pgettext_lazy("agreement", "No better than chance")),
    (0.2, pgettext_lazy("agreement", "Slight")),
    (0.4, pgettext_lazy("agreement", "Fair")),
    (0.6, pgettext_lazy("agreement", "Moderate")),
    (0.8, pgettext_lazy("agreement", "Substantial")),
    (1.0, pgettext_lazy("agreement", "Almost perfect")),
]


def unit_of(measure: str) -> str:
    return _UNITS.get(measure, "coefficient")


def band_of(kappa: float) -> int:
    """The place in BANDS of the value as it is shown."""
    return sum(round(kappa, 2) > end for end, _name in BANDS)


def number(value: float, unit: str = "coefficient") -> str:
    spec = {"coefficient": "z.2f", "precise": "z.3f", "percent": "z.1%", "days": "g", "gap": "+z.2f"}
    text = f"{value * 100:+z.1f}" if unit == "points" else format(value, spec[unit])
    return text.replace("-", "−")
