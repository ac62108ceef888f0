"""Thresholds, and the language pairs that they are kept by."""

import enum
from typing import NamedTuple

ANY = ""


class Source(enum.Enum):
    SET = enum.auto()
    CALIBRATION = enum.auto()
    DEFAULT = enum.auto()
    BANK_SIZE = enum.auto()


class Threshold(NamedTuple):
    value: float
    domain: str
    languages: str
    source: Source


def language_pair(first: str, second: str) -> str:
    return "-".join(sorted((first, second)))
