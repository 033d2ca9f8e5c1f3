"""The commands that act on an account. Running servers hear of them as of any other change."""

from collections.abc import Iterator
from contextlib import contextmanager

from dotgames.db import transactions
from dotgames.hosting import site
from dotgames.players import accounts, moderation
from dotgames.players.accounts import Account
from dotgames.players.host_actions import Actor, is_last_code_from_the_desk
from dotgames.realtime.play_time import Timekeeper
from dotgames.refusals import Refusal, Unavailable
from dotgames.settings import StartupError
from dotgames.web import create_app

_CODE_WITHDRAWN = (
    "Their recovery code is withdrawn, because someone at the desk may have seen it. "
    "They can make a new one at /account/password."
)


def rename(name: str, new: str, lock: bool | None = None) -> str:
    with _account_called(name) as account:
        new = moderation.rename(account.id, new, _host(), lock)
    about_lock = {None: "", True: " The name is locked.", False: " The name is unlocked."}[lock]
    return f"{account.name} is now called {new}.{about_lock}"


def ban(name: str) -> str:
    with _account_called(name) as account:
        is_news = moderation.ban(account.id, _host(), Timekeeper().now())
    return f"{account.name} {'is now' if is_news else 'was already'} banned."


def unban(name: str) -> str:
    with _account_called(name) as account:
        is_news = moderation.unban(account.id, _host())
    return f"{account.name} {'may sign in again' if is_news else 'was not banned'}."


def promote(name: str) -> str:
    with _account_called(name) as account:
        is_news = moderation.set_promoted(account.id, True, _host())
        has_lost_code = is_news and is_last_code_from_the_desk(account.id)
    said = f"{account.name} {'may now' if is_news else 'could already'} use the desk at /admin."
    return f"{said} {_CODE_WITHDRAWN}" if has_lost_code else said


def demote(name: str) -> str:
    with _account_called(name) as account:
        is_news = moderation.set_promoted(account.id, False, _host())
    return f"{account.name} {'may no longer use the desk' if is_news else 'was not promoted'}."


def recovery_code(name: str) -> str:
    with _account_called(name) as account:
        return moderation.issue_recovery_code(account.id, _host())


def _host() -> Actor:
    return Actor(None, Timekeeper().wall_ms())


@contextmanager
def _account_called(name: str) -> Iterator[Account]:
    site.require_set_up(site.settings_url())
    # The real app, so that a game ended here has every effect that it has on the site.
    # Making it migrates an earlier release's database.
    with create_app(site.settings()).app_context():
        try:
            yield accounts.by_name(name.strip())
        except Unavailable as error:
            raise StartupError("The database is busy or away. Please try again.") from error
        except Refusal as refusal:
            raise StartupError(str(refusal)) from refusal
        finally:
            transactions.db.engine.dispose()
