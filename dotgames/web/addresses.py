"""Telling this computer's own addresses from others."""

import ipaddress


def is_loopback(host: str | None) -> bool:
    name = (host or "").strip("[]").lower()
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
