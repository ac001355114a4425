import pytest

from annotation.learning.models import ModelVersion, Prediction, Validation
from annotation.learning.versions import active_version


@pytest.fixture
def predict():
    """Stores a prediction of the serving version, as an analysis would."""

    def store(entity, p=0.6, best="VideoGame", second="Film"):
        posts = list(entity.mentions.order_by("post").values_list("post", flat=True))
        fields = {
            "version": active_version(entity.project),
            "cutoff": entity.cutoff(),
            "emerging_score": p,
            "post_scores": {str(key): p for key in posts},
            "types": [{"type": best, "p": p}, {"type": second, "p": 1 - p}],
            "best_type": best,
            "support": posts,
            "first_days": [{"day": "2025-03-01", "p": p}, {"day": "2025-03-02", "p": 1 - p}],
        }
        Prediction.objects.update_or_create(entity=entity, defaults=fields)

    return store


@pytest.fixture
def serve(study):
    """Stores a serving version without weights. `cases` are the (label, guess, p) of its validation split."""

    def store(cases=(), typed=100, last_item=0):
        study.project.versions.update(active=False)
        scores = {"typing": None, "selector": None, "detector": None}
        version = ModelVersion.objects.create(
            project=study.project,
            number=study.project.versions.count() + 1,
            seed=0,
            active=True,
            archive="models/missing.zip",
            data={"typed": typed, "judged": 0, "last_item": last_item, "promoted": True, "end": None},
            scores=scores | {"previous": scores, "reason": "improved"},
        )
        Validation.objects.create(version=version, cases=[[f"Case {n}", *case] for n, case in enumerate(cases)])
        return version

    return store
