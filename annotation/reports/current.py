from typing import Any

from annotation.labeling.models import Campaign

Report = dict[str, Any]


def report_of(campaign: Campaign) -> Report:
    """The report that was stored when the campaign closed, or else a fresh one."""
    if campaign.frozen_report:
        return campaign.frozen_report
    from annotation.reports.build import build_report  # SciPy stays out of web processes until it is needed.

    return build_report(campaign)
