"""Which function does each kind of job, and in which queue. Dotted names keep torch out of web processes."""

from annotation.jobs.models import JobKind

# Waiting for another server must not hold up local work, so it has a queue of its own.
QUICK, LONG, NETWORK = QUEUES = ("quick", "long", "network")
# The scheduler reports itself as workers do, under this name.
SCHEDULER = "scheduler"

HANDLERS: dict[str, tuple[str, str]] = {
    JobKind.IMPORT_POSTS: (QUICK, "annotation.corpus.imports.posts.import_posts"),
    JobKind.IMPORT_ENTITIES: (QUICK, "annotation.corpus.imports.entities.import_entities"),
    JobKind.IMPORT_TYPES: (QUICK, "annotation.corpus.imports.types.import_types"),
    JobKind.IMPORT_KB: (QUICK, "annotation.knowledge.importing.import_kb"),
    JobKind.IMPORT_ANSWERS: (QUICK, "annotation.intake.answers.import_answers"),
    JobKind.UNDO_IMPORT: (QUICK, "annotation.corpus.imports.undoing.undo_import"),
    JobKind.REMOVE_AUTHOR: (QUICK, "annotation.removal.removing.remove_author"),
    JobKind.COMPARE_SNAPSHOTS: (LONG, "annotation.knowledge.challenges.compare_snapshots"),
    JobKind.POLL_SOURCE: (NETWORK, "annotation.sources.polling.poll_source"),
    JobKind.LOOK_UP: (NETWORK, "annotation.lookup.filling.look_up"),
    JobKind.DELIVER_WEBHOOKS: (NETWORK, "annotation.webhooks.delivery.deliver"),
    JobKind.SCAN: (QUICK, "annotation.corpus.scanning.scan_job"),
    JobKind.CONSENSUS: (QUICK, "annotation.labeling.consensus.consensus_job"),
    JobKind.PREDICT: (QUICK, "annotation.learning.on_demand.predict"),
    JobKind.FILL_QUOTA: (QUICK, "annotation.learning.distant.held_out.fill_quota"),
    JobKind.REPORT: (QUICK, "annotation.reports.current.report_job"),
    JobKind.REORDER: (QUICK, "annotation.loop.ordering.reorder"),
    JobKind.ANALYZE: (LONG, "annotation.learning.analysis.analyze"),
    JobKind.ANALYZE_PART: (LONG, "annotation.learning.predicting.analyze_part"),
    JobKind.SUPERVISE: (LONG, "annotation.learning.distant.supervision.supervise"),
    JobKind.DRAW_TEST_SET: (LONG, "annotation.learning.distant.held_out.draw_test_set"),
    JobKind.TRAIN: (LONG, "annotation.learning.training.train"),
    JobKind.SIMULATE: (LONG, "annotation.demo.simulation.simulate_job"),
}
# Celery beat has a worker call each of these every few seconds. They only add the jobs that are due.
TICKS = (
    "annotation.lookup.filling.enqueue_due",
    "annotation.loop.retraining.enqueue_due",
    "annotation.sources.polling.enqueue_due",
    "annotation.webhooks.delivery.enqueue_due",
)
# These run so often that the lists of jobs leave them out, and their rows are deleted after a day.
ROUTINE = (
    JobKind.ANALYZE_PART,
    JobKind.REPORT,
    JobKind.REORDER,
    JobKind.LOOK_UP,
    JobKind.POLL_SOURCE,
    JobKind.DELIVER_WEBHOOKS,
    JobKind.CONSENSUS,
    JobKind.PREDICT,
    JobKind.FILL_QUOTA,
)


def queue_of(kind: str) -> str:
    return HANDLERS[kind][0]
