"""Accounts: their names, their sign-ins, their standings and their data."""
