"""Where the project's own files are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries templates/ and static/ inside the package; a checkout keeps them beside it.
CHECKOUT = None if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = (CHECKOUT or _PACKAGE) / "templates"
STATIC = (CHECKOUT or _PACKAGE) / "static"
TRANSLATIONS = _PACKAGE / "translations"
MIGRATIONS = _PACKAGE / "db" / "migrations"
