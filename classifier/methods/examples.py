"""What the tagging methods learn from, and what they keep of it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from classifier.documents import Document
from classifier.tags import PlaceTag

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Plain arrays by name, so that a stored model needs no pickle and loads after any upgrade.
Learned: TypeAlias = "dict[str, NDArray[Any]]"


@dataclass
class Example:
    """A labelled document. None or an empty tuple says nothing about that field."""

    document: Document
    is_operator: bool | None = None
    types: tuple[str, ...] = ()
    places: tuple[PlaceTag, ...] = ()
    weight: float = 1.0  # below 1 for a less trusted label
    group: str = ""  # examples of one group never stand on both sides of a split
