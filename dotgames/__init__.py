"""Dot games for the browser. Nothing is imported here, so the rules load without Flask."""
