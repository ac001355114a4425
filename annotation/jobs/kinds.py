"""Which function does each kind of job, and in which queue. Dotted names keep torch out of web processes."""

from annotation.jobs.models import JobKind

QUICK, LONG = QUEUES = ("quick", "long")

HANDLERS: dict[str, tuple[str, str]] = {
    JobKind.IMPORT_POSTS: (QUICK, "annotation.corpus.imports.posts.import_posts"),
    JobKind.IMPORT_ENTITIES: (QUICK, "annotation.corpus.imports.entities.import_entities"),
    JobKind.IMPORT_TYPES: (QUICK, "annotation.corpus.imports.types.import_types"),
    JobKind.IMPORT_KB: (QUICK, "annotation.corpus.imports.knowledge.import_kb"),
    JobKind.SCAN: (QUICK, "annotation.corpus.scanning.scan_job"),
    JobKind.CONSENSUS: (QUICK, "annotation.labeling.consensus.consensus_job"),
    JobKind.PREDICT: (QUICK, "annotation.learning.on_demand.predict"),
    JobKind.FILL_QUOTA: (QUICK, "annotation.learning.distant.held_out.fill_quota"),
    JobKind.ANALYZE: (LONG, "annotation.learning.analysis.analyze"),
    JobKind.SUPERVISE: (LONG, "annotation.learning.distant.supervision.supervise"),
    JobKind.DRAW_TEST_SET: (LONG, "annotation.learning.distant.held_out.draw_test_set"),
    JobKind.TRAIN: (LONG, "annotation.learning.training.train"),
    JobKind.SIMULATE: (LONG, "annotation.demo.simulation.simulate_job"),
}


def queue_of(kind: str) -> str:
    return HANDLERS[kind][0]
