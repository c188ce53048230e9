"""Tells the user what a slow step is doing."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def in_units(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
