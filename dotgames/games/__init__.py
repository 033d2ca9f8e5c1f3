"""Stored games of DotDuel.

`state` is the value, `referee` and `offers` the pure changes to it, and `store` its row. Players
act through `actions`, and every change is saved by `lifecycle`.
"""
