"""Decimal years: how the model sees a date."""

from calendar import isleap
from datetime import datetime, timedelta


def decimal_year(moment: datetime) -> float:
    return moment.year + (moment - datetime(moment.year, 1, 1)).total_seconds() / seconds_in(moment.year)


def moment_at(year: float) -> datetime:
    """The inverse of `decimal_year`, to the second, within the years that a calendar has."""
    whole, part = divmod(min(max(year, 1), 9999.99), 1)
    return datetime(int(whole), 1, 1) + timedelta(seconds=round(part * seconds_in(int(whole))))


def seconds_in(year: int) -> int:
    return 86_400 * (365 + isleap(year))
