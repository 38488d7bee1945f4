"""Brings a database to this release's tables, and puts its views and triggers in place."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from db.database import Database
from db.schema import metadata, views
from study.errors import EvidenceError

MIGRATIONS = Path(__file__).parent / "migrations"
ANALYST = "analyst"
_REFUSAL = "raw data is never changed"


def revisions() -> list[str]:
    """The format versions that this release knows, oldest first. A migration's file name begins with its own."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def upgrade(database: Database) -> None:
    """Migrate if that is needed, all or nothing. A change to a view or a trigger needs a migration too."""
    with database.reading() as session:
        if _revision(session.connection(), database) == revisions()[-1]:
            return
    from alembic import command  # Slow to import, and seldom needed.
    from alembic.config import Config

    with database.planning() as session:
        connection = session.connection()
        if _revision(connection, database) == revisions()[-1]:
            return
        for name in set(inspect(connection).get_view_names()) & set(views()):
            _run(connection, f'DROP VIEW "{name}"')
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        _protect_raw_rows(connection)
        _create_views(connection)


def admit_analyst(database: Database, password: str) -> None:
    """Make the Postgres role that can read the views and nothing else, or set its password."""
    with database.planning() as session:
        connection = session.connection()
        verb = "ALTER" if _has_analyst(connection) else "CREATE"
        _run(connection, f"{verb} ROLE {ANALYST} LOGIN PASSWORD {_quoted(password)}")
        _run(connection, f"ALTER ROLE {ANALYST} SET default_transaction_read_only = on")
        _grant_views(connection)


def _revision(connection: Connection, database: Database) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in revisions():
        raise EvidenceError(f"{database.name} has format {revision}, of a later release. Upgrade answer-evidence.")
    return revision


def _protect_raw_rows(connection: Connection) -> None:
    sqlite = connection.dialect.name == "sqlite"
    if not sqlite:
        body = f"BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END"
        _run(connection, f"CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $${body}$$")
    for table in metadata().sorted_tables:
        if "closed" not in table.info:
            continue
        for event, condition in (("UPDATE", table.info["closed"]), ("DELETE", "TRUE")):
            name, on = f"{table.name}_no_{event.lower()}", f'ON "{table.name}"'
            action = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END" if sqlite else "EXECUTE FUNCTION refuse_change()"
            _run(connection, f"DROP TRIGGER IF EXISTS {name} {'' if sqlite else on}")
            _run(connection, f"CREATE TRIGGER {name} BEFORE {event} {on} FOR EACH ROW WHEN ({condition}) {action}")


def _create_views(connection: Connection) -> None:
    for view in views().values():
        query = view.query().compile(connection, compile_kwargs={"literal_binds": True})
        connection.exec_driver_sql(f'CREATE VIEW "{view.name}" AS {query}')
        if connection.dialect.name == "postgresql":
            _run(connection, f'COMMENT ON VIEW "{view.name}" IS {_quoted(view.about)}')
            for field in view.fields:
                _run(connection, f'COMMENT ON COLUMN "{view.name}"."{field.name}" IS {_quoted(field.about)}')
    if connection.dialect.name == "postgresql" and _has_analyst(connection):
        _grant_views(connection)


def _has_analyst(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :name"), {"name": ANALYST}))


def _grant_views(connection: Connection) -> None:
    for name in views():
        _run(connection, f'GRANT SELECT ON "{name}" TO {ANALYST}')


def _quoted(value: str) -> str:
    """A Postgres string literal, for the statements that take no parameters."""
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


def _run(connection: Connection, statement: str) -> None:
    connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
