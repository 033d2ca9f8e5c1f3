"""The web app: the only layer that knows about requests and HTML."""

from flask import Flask

from dotgames import database, names, paths, schema
from dotgames.hub import Hub
from dotgames.settings import Settings, load_settings
from dotgames.timekeeper import Timekeeper
from dotgames.web import (
    assets,
    charts,
    context,
    daily,
    errors,
    home,
    identity,
    limits,
    preferences,
    security,
)
from dotgames.web.chain import play as chain
from dotgames.web.duel import drawing, fragments, ladder, play, review, setup, stream
from dotgames.web.holds import Holds
from dotgames.web.learn import pages as learn
from dotgames.web.people import account, challenges, friends, google, news, profiles, ranked, signin
from dotgames.worker import Worker

_ROUTES = (
    *(home, learn, preferences, chain),
    *(setup, ladder, play, stream, review, daily),
    *(signin, google, account, ranked, profiles, friends, challenges, news),
)


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or load_settings()
    app = Flask(
        "dotgames",
        template_folder=paths.TEMPLATES,
        static_folder=None,
        instance_path=str(settings.instance.resolve()),
    )
    app.config["SETTINGS"] = settings
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(names=names, charts=charts, site_address=context.origin)

    database.connect(app, settings.database_url)
    schema.upgrade(app)
    _install_background(app)
    for part in (security, identity, errors, assets, drawing, fragments, google):
        part.install(app)
    for routes in _ROUTES:
        app.register_blueprint(routes.blueprint)
    limits.install(app)
    return app


def _install_background(app: Flask) -> None:
    hub, worker = Hub(), Worker(app)
    app.extensions.update(hub=hub, worker=worker, timekeeper=Timekeeper(), holds=Holds())
    app.extensions.update(on_start=[worker.start], on_shutdown=[hub.close, worker.stop])
    app.config["RUN_WORKER"] = True

    # Not sooner: `flask db` and the like build an app too, and must start nothing.
    @app.before_request
    def start_worker() -> None:
        if app.config["RUN_WORKER"]:
            worker.start()
