"""An account's ways in: its password, and the provider that vouches for it."""

from typing import NamedTuple

import sqlalchemy as sa

from dotgames.db import tables
from dotgames.db.transactions import Transaction, transactional
from dotgames.messages import message
from dotgames.players import accounts, naming
from dotgames.realtime import notifications
from dotgames.refusals import NotYours, WrongMoment

NO_PROVIDER = "password"  # the issuer of an account that has only a password

_account, _password, _former = tables.account, tables.password, tables.former_name
_SELECT = sa.select(
    _account.c.id, _account.c.name, _account.c.issuer, _password.c.hash, _password.c.recovery_digest
).outerjoin(_password)


class Credentials(NamedTuple):
    account_id: str
    name: str
    issuer: str
    password_hash: str | None
    recovery_digest: str | None

    @property
    def is_name_only(self) -> bool:
        return self.issuer == accounts.LOCAL

    @property
    def has_provider(self) -> bool:
        return self.issuer not in (accounts.LOCAL, NO_PROVIDER)


@transactional
def of(tx: Transaction, account_id: str) -> Credentials:
    row = tx.run(_SELECT.where(_account.c.id == account_id)).first()
    if row is None:
        raise accounts.Gone
    return Credentials(*row)


@transactional
def by_name(tx: Transaction, name: str) -> Credentials | None:
    """A name that the host took away still leads to its account."""
    key = naming.key(name)
    if not key.isprintable():
        return None
    holder = sa.select(_account.c.id).filter_by(name_key=key).correlate(None).scalar_subquery()
    former = sa.select(_former.c.account_id).filter_by(name_key=key).scalar_subquery()
    row = tx.run(_SELECT.where(_account.c.id == sa.func.coalesce(holder, former))).first()
    return Credentials(*row) if row else None


@transactional
def any_password_exists(tx: Transaction) -> bool:
    return tx.run(sa.select(_password.c.account_id).limit(1)).first() is not None


@transactional
def sign_up(
    tx: Transaction, name: str, password_hash: str, form_id: str, site_name: str | None, now_ms: int
) -> str:
    """The account's id. With a `form_id` that has made one already, nothing is changed."""
    account_id = accounts.create(NO_PROVIDER, form_id, name, site_name, now_ms)
    tx.insert_new(_password, account_id=account_id, hash=password_hash, changed_ms=now_ms)
    return account_id


@transactional
def set_password(
    tx: Transaction, proven: Credentials, password_hash: str, now_ms: int, spends_code: bool = False
) -> None:
    """Ends every sign-in. `proven` is what the player's proof was checked against."""
    notifications.announce(tx, proven.account_id)  # locks the account, and ends its streams
    require_unchanged(tx, proven)
    tx.run(sa.delete(_password).filter_by(account_id=proven.account_id))
    code = None if spends_code else proven.recovery_digest
    row = {"hash": password_hash, "recovery_digest": code, "changed_ms": now_ms}
    tx.run(sa.insert(_password).values(account_id=proven.account_id, **row))
    tx.run(sa.delete(tables.login).filter_by(account_id=proven.account_id))


def require_unchanged(tx: Transaction, proven: Credentials) -> None:
    """Hashing takes a while, and a proof must not outlive a change that was made meanwhile."""
    is_banned = sa.select(_account.c.is_banned).filter_by(id=proven.account_id)
    if tx.run(is_banned.with_for_update(read=True)).scalar():
        raise NotYours(accounts.BANNED)
    if of(proven.account_id) != proven:
        raise WrongMoment(message("This account was changed a moment ago. Please try again."))


@transactional
def link(tx: Transaction, account_id: str, issuer: str, subject: str) -> None:
    """Let a provider's user sign in to this account, in place of any who could."""
    update = sa.update(_account).filter_by(id=account_id).values(issuer=issuer, subject=subject)
    try:
        tx.run(update.where(_account.c.issuer != accounts.LOCAL))
    except sa.exc.IntegrityError:
        raise WrongMoment(
            message(
                "That Google account already belongs to another player here, and two accounts "
                "can't be joined. Nothing was changed."
            )
        ) from None
