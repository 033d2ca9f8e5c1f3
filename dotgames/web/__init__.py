"""The web app: the only layer that knows about requests and HTML."""

from flask import Flask

from dotgames import database, names, paths, schema
from dotgames.settings import Settings, load_settings
from dotgames.web import assets, errors, home, identity, preferences, security
from dotgames.web.duel import drawing, play, setup, view


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or load_settings()
    app = Flask(
        "dotgames",
        template_folder=paths.TEMPLATES,
        static_folder=None,
        instance_path=str(settings.instance.resolve()),
    )
    app.config["SETTINGS"] = settings
    app.extensions["on_shutdown"] = []
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["names"] = names

    database.connect(app, settings.database_url)
    schema.upgrade(app)
    for part in (security, identity, errors, assets, drawing, view):
        part.install(app)
    for routes in (home, preferences, setup, play):
        app.register_blueprint(routes.blueprint)
    return app
