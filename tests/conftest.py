"""An app on its own database for each test, and browsers to visit it with."""

import shutil
import sqlite3
from contextlib import closing

import hypothesis
import pytest
from jinja2 import BytecodeCache

from dotgames.database import db
from dotgames.settings import DATABASE_FILE, load_settings
from dotgames.web import create_app
from tests.support.fake_time import FakeTime
from tests.support.visitor import Visitor

hypothesis.settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("quick")


def _disconnect(app):
    with app.app_context():
        db.engine.dispose()


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    instance = tmp_path_factory.mktemp("template")
    _disconnect(create_app(load_settings({"DOTGAMES_INSTANCE": str(instance)})))
    with closing(sqlite3.connect(instance / DATABASE_FILE)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return instance / DATABASE_FILE


@pytest.fixture
def settings(tmp_path_factory, migrated_database):
    instance = tmp_path_factory.mktemp("instance")
    shutil.copy(migrated_database, instance)
    return load_settings(
        {
            "DOTGAMES_INSTANCE": str(instance),
            "DOTGAMES_SECRET_KEY": "a key for tests only, and long enough to pass for one",
            "DOTGAMES_RATE_LIMITS": "off",
        }
    )


@pytest.fixture(scope="session")
def compiled_templates():
    """Shared between apps: compiling the templates would be most of each test's time."""

    class InMemory(BytecodeCache):
        def __init__(self):
            self.compiled = {}

        def load_bytecode(self, bucket):
            bucket.code = self.compiled.get((bucket.key, bucket.checksum))

        def dump_bytecode(self, bucket):
            self.compiled[bucket.key, bucket.checksum] = bucket.code

    return InMemory()


@pytest.fixture
def make_app(compiled_templates):
    """For a test that needs other settings, or a second app on the same database."""
    apps = []

    def make(settings):
        apps.append(create_app(settings))
        apps[-1].jinja_env.bytecode_cache = compiled_templates
        apps[-1].config["RUN_WORKER"] = False  # a test runs its jobs when it wants them
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["worker"].stop()
        _disconnect(app)


@pytest.fixture
def app(make_app, settings):
    return make_app(settings)


@pytest.fixture
def visitor(app):
    """Each call is a new browser, with no cookies yet."""
    return lambda: Visitor(app)


@pytest.fixture
def fake_time(app):
    """Ask for it before any fixture that starts a game."""
    time = FakeTime()
    time.install(app)
    return time


@pytest.fixture
def run_jobs(app):
    return app.extensions["worker"].run_every_job
