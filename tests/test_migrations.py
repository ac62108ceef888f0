from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from askonce.errors import FailedPrecondition, InvalidArgument, Unavailable
from askonce.store.database import Database
from askonce.store.tables import metadata


def test_the_migrations_build_the_schema_that_the_code_expects(database_url):
    with closing(Database(database_url)) as database:
        database.migrate()
        with database.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_replicas_can_start_together_on_an_empty_database(database_url):
    databases = [Database(database_url) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Database.migrate, databases))
    with databases[0].connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM head").scalar() == 1
    for database in databases:
        database.close()


def test_a_newer_schema_is_refused(database_url):
    with closing(Database(database_url)) as database:
        database.migrate()
        with database.connect() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(FailedPrecondition, match="newer askonce"):
            database.migrate()


@pytest.mark.parametrize(
    "url", ["mysql://a:secret@h/d", "secret", "sqlite://", "postgresql://h:secret"]
)
def test_an_unusable_url_is_refused_and_not_quoted(url):
    with pytest.raises(InvalidArgument, match="database URL") as raised:
        Database(url)
    assert "secret" not in str(raised.value)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes").write_text("My notes. " * 100)
    with pytest.raises(Unavailable, match="not a database"):
        Database(f"sqlite:///{tmp_path}/notes").migrate()
    assert (tmp_path / "notes").read_text() == "My notes. " * 100
