"""Times as the API and the exports write and read them."""

from datetime import UTC, datetime
from functools import lru_cache


@lru_cache(maxsize=256)
def timestamp(moment: datetime) -> str:
    """With microseconds, so that it can be handed back as `changed_since`."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def moment(text: str) -> datetime:
    """From ISO 8601, in UTC unless it says otherwise. Raises ValueError."""
    read = datetime.fromisoformat(text)
    try:
        return read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(text) from error
