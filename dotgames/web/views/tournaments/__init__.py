"""Tournaments: `players` and `hosts` are their two kinds of visitor, and `results` is for both."""
