"""The names that players see. DOTGAMES_SITE_NAME replaces SITE; change the others here."""

SITE = "Dot Games"
DUEL = "DotDuel"
CHAIN = "Dot Chain"
