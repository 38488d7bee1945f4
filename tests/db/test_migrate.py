import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from db.frames import Frames
from db.migrate import upgrade
from db.schema import metadata, views
from study.errors import EvidenceError
from tests.studies import evidence, write_study


def test_the_migrations_build_the_declared_tables(database):
    with database.reading() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), metadata()) == []


def test_each_sql_view_has_the_columns_and_rows_of_its_frame(database):
    with database.reading() as session:
        frames = Frames(session)
        for name in views():
            result = session.execute(text(f'SELECT * FROM "{name}"'))
            assert (list(result.keys()), len(result.all())) == (list(frames[name]), len(frames[name]))
        assert len(frames["frame"]) == 8


def test_a_database_of_a_later_release_is_refused(database):
    with database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(EvidenceError, match="later release"):
        upgrade(database)


def test_a_damaged_database_file_is_named(tmp_path):
    (write_study(tmp_path) / "study.db").write_text("not a database " * 100)
    assert "study.db cannot be opened" in evidence("status", "--study", tmp_path, code=1).err


def test_the_analyst_reads_commented_views_and_nothing_else(postgres_url, tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_DATABASE_URL", postgres_url)
    monkeypatch.setenv("EVIDENCE_ANALYST_PASSWORD", "it's 100% \\ odd")
    evidence("database", "migrate")
    evidence("draw", "--study", write_study(tmp_path))
    with psycopg.connect(postgres_url, user="analyst", autocommit=True) as analyst:
        assert analyst.execute("SELECT question FROM questions").fetchall() == [("what does it cost",)]
        assert "exactly" in analyst.execute("SELECT col_description('questions'::regclass, 2)").fetchone()[0]
        analyst.execute("SET default_transaction_read_only = off")
        for statement in ("SELECT * FROM blob", "UPDATE questions SET question = ''", "CREATE TABLE mine (a int)"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                analyst.execute(statement)
