"""Views for the operator. They are not published."""

from db.tables.work import Alert, Job, JobState
from db.views.view import Field, View

JOBS = View(
    "jobs",
    "The jobs that are not done.",
    (
        Field("job", Job.id, "Its number."),
        Field("kind", Job.kind, "What it does."),
        Field("queue", Job.queue, "Which workers take it."),
        Field("state", Job.state, "ready, sent, running or failed."),
        Field("errors", Job.errors, "How often it ended in an error."),
        Field("holder", Job.holder, "The worker that last took it."),
        Field("note", Job.note, "Why it waits or failed."),
    ),
    lambda query, _: query.where(Job.state != JobState.DONE).order_by(Job.id),
    published=False,
)

ALERTS = View(
    "alerts",
    "What the operator was told.",
    (
        Field("raised_at", Alert.raised_at, "When."),
        Field("kind", Alert.kind, "What kind of alert it was."),
        Field("message", Alert.message, "The message."),
    ),
    lambda query, _: query.order_by(Alert.id),
    published=False,
)
