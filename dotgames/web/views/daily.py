"""The daily puzzle's pages."""

import re
from calendar import Calendar, monthrange
from datetime import date

from babel.dates import format_skeleton
from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import get_locale

from dotgames import pasted
from dotgames.clock import DAY_MS
from dotgames.duel import puzzles, rules
from dotgames.messages import message
from dotgames.refusals import Unknown, quoted
from dotgames.study import daily, daily_calendar, puzzle_store
from dotgames.web import forms
from dotgames.web.context import go_to, now, origin
from dotgames.web.duel.stepper import Stepper
from dotgames.web.identity import current_account, current_player, login_required, signed_in_account
from dotgames.web.rate_limits import limiter, needs_room_for_a_game

blueprint = Blueprint("daily", __name__, url_prefix="/daily")

_EPOCH = date(1970, 1, 1).toordinal()
_DAYS_LISTED = 6
_SEPARATORS = re.compile(r"[-/. ]+")


@blueprint.get("")
def today() -> str:
    moment, account = now(), current_account()
    viewer = account and account.id
    return render_template(
        "daily/today.html",
        day=moment.day,
        blank=rules.start(puzzles.shape_on(moment.day)),
        minutes_left=-(-(DAY_MS - moment.wall_ms % DAY_MS) // 60_000),
        progress=daily.progress(viewer, moment),
        most=daily.MOST_ATTEMPTS,
        board=daily.leaderboard(moment.day, 1, viewer, moment),
        earlier=puzzle_store.days_around(moment.day, moment.day, _DAYS_LISTED)[0],
        shape_on=puzzles.shape_on,
        origin=origin(),
    )


@blueprint.post("/attempts")
@limiter.limit("240/minute")
@login_required
def attempt() -> ResponseReturnValue:
    game = daily.start(signed_in_account().id, now())
    return go_to(url_for("play.page", game_id=game.id))


@blueprint.get("/leaderboard")
def leaderboard() -> str:
    moment, account = now(), current_account()
    day = _day(forms.field("day")) if forms.field("day") else moment.day
    board = daily.leaderboard(day, forms.page_number(), account and account.id, moment)
    earlier, later = puzzle_store.days_around(day, moment.day)
    return render_template(
        "daily/leaderboard.html",
        day=day,
        board=board,
        earlier=earlier,
        later=later,
        is_past=day < moment.day,
    )


@blueprint.get("/calendar")
def calendar() -> str:
    today, locale = now().day, get_locale()
    assert locale
    month = _month(forms.field("month")) if forms.field("month") else _date(today).replace(day=1)
    first = _number(month)
    last = first + monthrange(month.year, month.month)[1] - 1
    oldest = daily_calendar.first_day(today)
    if last < oldest or first > today:
        raise Unknown(message("There are no puzzles for that month."))
    layout = Calendar(locale.first_week_day)
    names = locale.days["stand-alone"]
    brief = "narrow" if names["abbreviated"][0] == names["wide"][0] else "abbreviated"  # Arabic
    return render_template(
        "daily/calendar.html",
        today=today,
        first=first,
        title=format_skeleton("yMMMM", month, locale=locale),
        weekdays=[(names[brief][it], names["wide"][it]) for it in layout.iterweekdays()],
        weeks=layout.monthdayscalendar(month.year, month.month),
        entries=daily_calendar.entries(first, min(last, today), current_player()),
        earlier=f"{_date(first - 1):%Y-%m}" if oldest < first else None,
        later=f"{_date(last + 1):%Y-%m}" if last < today else None,
    )


@blueprint.get("/<when>/solution")
def solution(when: str) -> str:
    puzzle = _past(when)
    start = puzzle.position
    whole = rules.replay(start.board.shape, [*start.moves, *puzzle.solution])
    stepper = Stepper.asked_for(url_for(".solution", when=iso_day(puzzle.day)), whole, start.ply)
    return render_template("daily/solution.html", puzzle=puzzle, stepper=stepper)


@blueprint.post("/<when>/practice")
@limiter.limit("240/minute")
@needs_room_for_a_game()
def practise(when: str) -> ResponseReturnValue:
    game = daily.practise(_past(when), current_player(), now())
    return go_to(url_for("play.page", game_id=game.id))


@blueprint.app_template_filter()
def iso_day(day: int) -> str:
    return _date(day).isoformat()


def _date(day: int) -> date:
    return date.fromordinal(_EPOCH + day)


def _number(day: date) -> int:
    return day.toordinal() - _EPOCH


def _past(when: str) -> puzzles.Puzzle:
    return puzzle_store.past(_day(when), now())


def _month(text: str) -> date:
    """Its first day."""
    try:
        year, month = map(int, _SEPARATORS.split(pasted.normalised(text).strip()))
        return date(year, month, 1)
    except (ValueError, OverflowError):
        raise Unknown(
            message("%(text)s is not a month. Write one like 2026-12.", text=quoted(text))
        ) from None


def _day(text: str) -> int:
    try:
        year, month, day = map(int, _SEPARATORS.split(pasted.normalised(text).strip()))
        return _number(date(year, month, day))
    except (ValueError, OverflowError):
        raise Unknown(
            message("%(text)s is not a date. Write one like 2026-12-25.", text=quoted(text))
        ) from None
