"""`evidence init`: start a study in a folder."""

from importlib.resources import files
from pathlib import Path
from typing import get_args

import click

from answer_evidence.terminal import say
from study.errors import BadInput
from study.settings.study_file import STUDY_FILE, Template


@click.command("init")
@click.argument("directory", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--study", "folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Same as DIRECTORY."
)
@click.option("--template", type=click.Choice(get_args(Template)), default="evidence", show_default=True)
def command(directory: Path | None, folder: Path | None, template: str) -> None:
    """Write a commented study file and starter questions into DIRECTORY, or the current folder.

    A file that is there already is kept.
    """
    folder = directory or folder or Path()
    if (folder / STUDY_FILE).exists():
        raise BadInput(f"{folder / STUDY_FILE} exists already. Edit it, or choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted((files("answer_evidence") / "templates" / template).iterdir(), key=lambda file: file.name):
        target = folder / source.name
        say(f"Kept your {target}" if target.exists() else f"Wrote {target}")
        if not target.exists():
            target.write_bytes(source.read_bytes())
    say(f"Edit them; {STUDY_FILE} explains its settings. Then, in that folder: evidence doctor, evidence run.")
