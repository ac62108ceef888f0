import os
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import settings as hypothesis_settings

from askonce.api.handlers import Handlers
from askonce.api.local import LocalClient
from askonce.app import load_model, open_app
from askonce.metrics import Metrics
from askonce.settings import Settings
from loadtests.processes import Postgres, PostgresMissing, running_server

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

# A developer's own database or server must never be what the tests write to.
for name in ("ASKONCE_DATABASE_URL", "ASKONCE_SERVER", "ASKONCE_MODEL"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def postgres():
    try:
        cluster = Postgres()
    except PostgresMissing as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    with cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, sqlite_url):
    if request.param == "sqlite":
        return sqlite_url
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/askonce.db"


@pytest.fixture(scope="session")
def model():
    return load_model(Settings())


@pytest.fixture(scope="session")
def labse():
    return load_model(Settings(model="labse"))


@pytest.fixture
def replica(model):
    """Starts the whole application on a database, in this process, and gives a client of it."""
    with ExitStack() as stack:

        def start(url, model=model):
            app = stack.enter_context(open_app(Settings(url), Metrics(), model=model))
            client = LocalClient(Handlers(app))
            client.app = app
            return client

        yield start


@pytest.fixture
def client(replica, database_url):
    """On each database."""
    return replica(database_url)


@pytest.fixture
def local(replica, sqlite_url):
    """For what does not depend on the database."""
    return replica(sqlite_url)


@pytest.fixture(scope="session")
def server(model, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('server')}/askonce.db"
    with running_server(url, "--sample") as running:
        yield running


@pytest.fixture
def bank():
    return f"bank-{uuid.uuid4().hex}"
