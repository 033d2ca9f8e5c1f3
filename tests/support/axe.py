"""Accessibility checks by axe-core."""

from axe_playwright_python.sync_playwright import Axe

_OPTIONS = {
    "resultTypes": ["violations"],
    # Preloading fetches the style sheets again, which a strict CSP may refuse.
    "preload": False,
    "rules": {"target-size": {"enabled": True}},
}

# Contrast measured halfway through a fade would be wrong.
_FINISH_ANIMATIONS = """() => document.getAnimations()
    .filter(animation => animation.effect.getComputedTiming().endTime !== Infinity)
    .forEach(animation => animation.finish())"""


def assert_accessible(page):
    """Fail on any violation. The page needs JavaScript on; its CSP stays in force."""
    page.evaluate(_FINISH_ANIMATIONS)
    results = Axe().run(page, options=_OPTIONS)
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
