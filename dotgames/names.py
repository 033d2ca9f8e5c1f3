"""The names that players see. A host who wants others changes them here, and nowhere else."""

SITE = "Dot Games"
DUEL = "DotDuel"
CHAIN = "Dot Chain"
