"""Drafts the migration from the last format to the declared tables: `python -m scripts.new_migration NAME`."""

import re
import subprocess
import sys
from typing import Any, Literal

from alembic import command
from alembic.autogenerate import produce_migrations, render_python_code
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import Enum, TypeDecorator, create_engine

from db.migrate import MIGRATIONS, revisions
from db.schema import metadata

SCRIPT = '''"""Format {revision}: {name}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {last!r}


def upgrade() -> None:
    {steps}
'''


def _plain_type(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration must not depend on code of ours that may change."""
    if kind == "type" and isinstance(item, Enum):
        return f"sa.String({item.length})"
    return f"sa.{item.impl_instance!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def main(name: str) -> None:
    """Write the draft. Read it before committing it: Alembic sees no renames."""
    last = revisions()[-1] if revisions() else None
    with create_engine("sqlite://").begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "head")
        operations = produce_migrations(MigrationContext.configure(connection), metadata()).upgrade_ops
    assert operations is not None
    steps = re.sub(r" *# ###.*\n?", "", render_python_code(operations, render_item=_plain_type)).strip()
    revision = f"{int(last or 0) + 1:04}"
    path = MIGRATIONS / "versions" / f"{revision}_{name}.py"
    path.write_text(SCRIPT.format(revision=revision, name=name.replace("_", " "), last=last, steps=steps))
    subprocess.run([sys.executable, "-m", "ruff", "format", path], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
