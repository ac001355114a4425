from annotation.corpus.reading import bag_keys
from annotation.labeling.labels import current_cutoff
from annotation.learning.models import Prediction


def store_prediction(entity, score=0.8, types=("VideoGame", "Film", "Book"), first_days=()):
    """For tests of what is done with a prediction. The latest post is ranked first."""
    entity.refresh_from_db()
    prediction = Prediction(entity=entity, first_days=[{"day": day, "p": 0.5} for day in first_days])
    prediction.cutoff = current_cutoff(entity)
    keys = bag_keys(entity, prediction.cutoff)
    prediction.post_scores = {str(key): (place + 1) / len(keys) for place, key in enumerate(keys)}
    prediction.types = [{"type": name, "p": 0.6 / 2**place} for place, name in enumerate(types)]
    prediction.emerging_score, prediction.best_type, prediction.support = score, types[0], keys[-1:]
    prediction.save()
    return prediction
