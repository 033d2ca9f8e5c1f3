"""Stored games of DotDuel.

`state` is the value, `referee` the pure changes to it, `store` its row, and `actions` the only
code that writes one.
"""
