"""The code that resets a forgotten password. Only its digest is stored."""

import hashlib
import re
import secrets
from typing import cast

import sqlalchemy as sa

from dotgames import pasted
from dotgames.db import tables
from dotgames.db.transactions import Transaction, transactional
from dotgames.messages import message
from dotgames.realtime import notifications
from dotgames.refusals import WrongMoment

# Crockford's base 32, in which no two characters can be mistaken: 24 of them hold 120 bits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUPS, _GROUP_LENGTH = 6, 4
_MISREAD = str.maketrans("OIL", "011")


@transactional
def issue(tx: Transaction, account_id: str) -> str:
    """A new code, in place of any earlier one."""
    withdraw(account_id)
    return cast(str, issue_if_missing(account_id))


@transactional
def issue_if_missing(tx: Transaction, account_id: str) -> str | None:
    code = "-".join(
        "".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS)
    )
    update = sa.update(tables.password).filter_by(account_id=account_id, recovery_digest=None)
    return code if tx.run(update.values(recovery_digest=digest(code))).rowcount else None


@transactional
def withdraw(tx: Transaction, account_id: str) -> None:
    notifications.announce(tx, account_id)  # which locks it against a change of password
    update = sa.update(tables.password).filter_by(account_id=account_id)
    if not tx.run(update.values(recovery_digest=None)).rowcount:
        raise WrongMoment(message("This account has no password, and so no recovery code."))


def digest(typed: str) -> str:
    """A fast hash is enough for a random code, which no dictionary holds."""
    code = re.sub(r"[\W_]", "", pasted.normalised(typed)).upper().translate(_MISREAD)
    return hashlib.sha256(code.encode()).hexdigest()
