"""What makes a password, and when two that were typed count as the same."""

import functools
import unicodedata

from dotgames import names
from dotgames.messages import message, plural_message
from dotgames.refusals import Malformed

SHORTEST, LONGEST = 8, 256
_MOST_READ = LONGEST * 4 + 1  # a letter may arrive in four parts
_FEW = 4  # characters round a name, as in "Ada2026", that leave it as easy to guess
_LONGEST_PATTERN = 16

_TOO_SHORT = plural_message(
    "That password is too short. Use at least %(num)d character.",
    "That password is too short. Use at least %(num)d characters.",
    SHORTEST,
)
_TOO_LONG = plural_message(
    "That password is too long. Use at most %(num)d character.",
    "That password is too long. Use at most %(num)d characters.",
    LONGEST,
)


def normalised(typed: str) -> str:
    """Keyboards differ in how they send accents, spaces and full-width letters."""
    return unicodedata.normalize("NFKC", typed[:_MOST_READ])


def checked(typed: str, player_name: str, site_name: str | None = None) -> str:
    """A new password, normalised."""
    length = len(unicodedata.normalize("NFC", typed[:_MOST_READ]))
    if length < SHORTEST:
        raise Malformed(_TOO_SHORT)
    if length > LONGEST:
        raise Malformed(_TOO_LONG)
    password = normalised(typed)
    folded = password.casefold()
    if _is_mostly(player_name, folded):
        raise Malformed(
            message("That password is too like your name, so it is easy to guess. Choose another.")
        )
    our_names = names.SITE, names.DUEL, names.CHAIN, site_name or names.SITE
    if _is_common(folded) or any(_is_mostly(name, folded) for name in our_names):
        raise Malformed(
            message(
                "That password is very common, so it is easy to guess. "
                "Try a few words that don't belong together."
            )
        )
    return password


def _is_mostly(name: str, folded: str) -> bool:
    word, text = ("".join(each.casefold().split()) for each in (name, folded))
    return word in text and len(text.replace(word, "")) <= _FEW


def _is_common(folded: str) -> bool:
    # Not zxcvbn's full estimate, which takes seconds on some input and would stall every game.
    from zxcvbn import matching  # late: it takes 10 MB, which a site without passwords can spare

    if folded in _common_passwords():
        return True
    # Its list leaves out those that its patterns find, such as 87654321 and aaaaaaaa.
    finders = matching.repeat_match, matching.sequence_match, matching.spatial_match
    is_short = folded.isascii() and len(folded) <= _LONGEST_PATTERN
    return is_short and any(found["token"] == folded for find in finders for found in find(folded))


@functools.cache
def _common_passwords() -> frozenset[str]:
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    return frozenset(FREQUENCY_LISTS["passwords"])
