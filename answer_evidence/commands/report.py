"""`evidence report`: write the report as a static site."""

from pathlib import Path

import click

from answer_evidence.opening import Opened, open_study, study_option
from answer_evidence.terminal import json_option, print_json
from study.text import printable


def write(opened: Opened, out: Path | None = None) -> Path:
    """Bring the results up to date, write the site, and return its first page."""
    from report.site.build import build_site  # Imports pandas.
    from report.site.source import read_report

    opened.measure()
    with opened.database.reading() as session:
        return build_site(read_report(session), out or opened.folder / "report")


@click.command("report")
@study_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write it, in place of the study's report folder.",
)
@json_option
def command(folder: Path, out: Path | None, as_json: bool) -> None:
    """Write the report: a folder of pages that need no server and no network. Prints the path of the first.

    It can be written at any time, and says so when work is pending. An earlier report in the folder is replaced.
    """
    with open_study(folder, working=False) as opened:
        first_page = write(opened, out)
    if as_json:
        print_json({"report": first_page})
    else:
        click.echo(printable(str(first_page)))
