import shutil
from contextlib import ExitStack, closing

import pytest

from tests.faults.installation import Installation
from tests.faults.services import Postgres, Redis


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_template(postgres, tmp_path_factory):
    """Copying a migrated database is many times faster than migrating one for each test."""
    url = postgres.new_database()
    Installation(tmp_path_factory.mktemp("template"), url).run("migrate")
    return url.rpartition("/")[2]


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("template"))
    installation.run("migrate")
    return installation.database_file


@pytest.fixture
def installation(request, tmp_path):
    with ExitStack() as stack:
        if request.param == "distributed":
            postgres = request.getfixturevalue("postgres")
            url = postgres.new_database(request.getfixturevalue("postgres_template"))
            made = Installation(tmp_path, url, postgres, stack.enter_context(closing(Redis())))
        else:
            made = Installation(tmp_path)
            shutil.copy(request.getfixturevalue("sqlite_template"), made.database_file)
        stack.callback(made.kill_everything)
        yield made
