"""How to play, the tutorial and the strategy guide. Nothing here searches or is stored."""
