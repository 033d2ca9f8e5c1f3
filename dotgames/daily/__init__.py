"""The daily puzzle. A day is a count of days since 1970-01-01, in UTC."""
