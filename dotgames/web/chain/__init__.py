"""Dot Chain's pages. Nothing here touches the database."""
