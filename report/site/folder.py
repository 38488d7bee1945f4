"""Puts a site on the disk. A build that fails leaves the earlier report whole, and other files are never touched."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from study.errors import BadInput

GENERATOR = b'<meta name="generator" content="answer-evidence'
FOLDERS = ("answers", "assets")


def write_folder(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Write the files, and remove the pages of an earlier report that are not among them."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Name a folder for the report.")
    folder.mkdir(parents=True, exist_ok=True)
    earlier = [page for page in folder.glob("*.html") if _is_ours(page)]
    if earlier:
        earlier += [folder / name for name in FOLDERS if (folder / name).exists()]
    with TemporaryDirectory(dir=folder, prefix=".building-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for directory in (old, *(new / name for name in FOLDERS)):
            directory.mkdir(parents=True)
        for name, text in files:
            (new / name).write_bytes(text.encode())
        built = sorted(new.iterdir())
        for target in (folder / entry.name for entry in built):
            if target.exists() and target not in earlier:
                raise BadInput(f"{target} is not part of a report, and would be overwritten. Name another folder.")
        for entry in earlier:
            entry.rename(old / entry.name)
        for entry in built:
            entry.rename(folder / entry.name)


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as stream:
        return GENERATOR in stream.read(1024)
