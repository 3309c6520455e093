"""A cursor names the last item of a page, so paging holds while the directory changes."""

import base64

from ninja.errors import HttpError
from pydantic import BaseModel, Field


class Paging(BaseModel):
    limit: int = Field(24, ge=1, le=200, description="Items on a page.")
    cursor: str = Field("", max_length=200, description="The previous page's `next_cursor`.")


def make_cursor(rank: float, key: int) -> str:
    return base64.urlsafe_b64encode(f"{rank!r} {key}".encode()).decode().rstrip("=")


def read_cursor(cursor: str) -> tuple[float, int]:
    try:
        rank, key = base64.urlsafe_b64decode(cursor + "==").split()
        if len(key) > 16:
            raise ValueError(key)
        return float(rank), int(key)
    except ValueError:
        raise HttpError(400, "That is not a cursor that this API gave out.") from None
