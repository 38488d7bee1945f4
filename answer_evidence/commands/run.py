"""`evidence run`: take a study as far as it can go."""

from pathlib import Path

import click
from sqlalchemy import select

from answer_evidence import ending, foreground
from answer_evidence.opening import open_study, study_option
from db.tables.plan import Surface
from producer.adoption import adopt
from study.collection import Route
from study.settings.study_file import STUDY_FILE


@click.command("run")
@study_option
@click.option("--no-wait", is_flag=True, help="End when nothing can be done now. An unattended study always does.")
@click.option(
    "--offline", is_flag=True, help="Ask and fetch nothing. Pages that an import did not bring are unreadable."
)
def command(folder: Path, no_wait: bool, offline: bool) -> None:
    """Ask, fetch, check and measure until the study is done, and write its report.

    Stop it whenever you like: the next run goes on from there. A study that holds only imported answers
    asks no engine until `evidence draw` is run.
    """
    with open_study(folder) as opened:
        with opened.database.planning() as session:
            imported = session.scalar(select(Surface.id).filter_by(route=Route.IMPORT).limit(1))
            if not (imported or offline) and (folder / STUDY_FILE).is_file():
                adopt(session, folder, drawing=True)
        patient = not (no_wait or offline or opened.settings.collection.unattended)
        outlook = foreground.work(opened, foreground.Errand(asking=not offline, patient=patient, offline=offline))
        ending.write_report(opened)
        ending.conclude(opened, outlook)
