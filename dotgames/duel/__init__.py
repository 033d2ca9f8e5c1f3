"""DotDuel itself: pure, with no web framework, database or clock."""
