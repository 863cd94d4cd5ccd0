"""Times are UTC and whole seconds everywhere, so that a file reads back as it was written."""

from datetime import UTC, datetime, timedelta

CLOCK_SLACK = timedelta(days=1)  # a date may be this far in the future, as with a wrong time zone


def utc(moment: datetime) -> datetime:
    aware = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return aware.astimezone(UTC).replace(microsecond=0)


def from_epoch(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def iso(moment: datetime) -> str:
    return utc(moment).isoformat().replace("+00:00", "Z")


def day(moment: datetime) -> str:
    return iso(moment)[:10]
