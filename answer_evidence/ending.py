"""How a working command ends: with the report, and with an error if the operator has something to mend."""

from sqlalchemy import func, select

from answer_evidence import foreground
from answer_evidence.opening import Opened
from answer_evidence.terminal import say
from db.tables.work import Job, JobState
from producer.outlook import Outlook
from study.errors import EvidenceError


def work_off(opened: Opened, errand: foreground.Errand) -> None:
    """Leave the due jobs to the stack's workers; or, embedded, do them and write the report."""
    if opened.machine.broker_url:
        foreground.send_due(opened)
        return
    outlook = foreground.work(opened, errand)
    write_report(opened)
    conclude(opened, outlook)


def write_report(opened: Opened) -> None:
    """Write the study's report, and say where it is."""
    from answer_evidence.commands.report import write  # Imports pandas and matplotlib.

    say(f"Report: {write(opened)}")


def conclude(opened: Opened, outlook: Outlook) -> None:
    """Say what comes next. Exit 1 if work has failed, waits for something that is down, or needs the operator."""
    with opened.database.reading() as session:
        troubled = (Job.state == JobState.FAILED) | ((Job.state == JobState.READY) & Job.blocked)
        counts = select(Job.state, Job.kind, func.count(), func.min(Job.note)).where(troubled)
        rows = session.execute(counts.group_by(Job.state, Job.kind)).all()
    problems = [
        f"{count:,} {kind} job{'s' * (count > 1)} failed: {note} (`evidence retry` tries again)."
        if state is JobState.FAILED
        else f"{count:,} {kind} job{'s are' if count > 1 else ' is'} waiting: {note} (`evidence run` goes on)."
        for state, kind, count, note in rows
    ]
    if outlook.held:
        problems.append(outlook.reason)
    elif outlook.reason:
        say(outlook.reason)
    if problems:
        raise EvidenceError("\n".join(problems))
