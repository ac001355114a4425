from annotation.discovery.models import Discovery
from tests.support.predictions import store_prediction


def put_on_radar(study, count):
    """Zorvath 0 has the best score, Zorvath 1 the next, and so on."""
    entities = [study.entity(name) for name in study.add_names(count)]
    for place, entity in enumerate(entities):
        Discovery.objects.create(entity=entity, day=entity.last_seen, posts=1)
        store_prediction(entity, score=0.9 - place / 10)
    return entities
