"""For `flask --app app run`. In production, use `dotgames serve`."""

from dotgames.settings import StartupError
from dotgames.web import create_app

try:
    app = create_app()
except StartupError as error:
    raise SystemExit(str(error)) from None
