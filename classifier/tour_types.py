"""The tour types in force, under their present and their former slugs."""

from collections.abc import Iterable

from classifier.models import TourType
from classifier.topics.types import TypeDefinition, built_in_types

__all__ = ["TourTypes", "TypeDefinition", "built_in_types"]


class TourTypes:
    def __init__(self) -> None:
        self.definitions = tuple(
            TypeDefinition(x.slug, x.name, x.description, tuple(x.formerly))
            for x in TourType.objects.all()
        )
        self._by_slug = {slug: x for x in self.definitions for slug in x.formerly}
        self._by_slug |= {x.slug: x for x in self.definitions}

    def find(self, slug: str) -> TypeDefinition | None:
        return self._by_slug.get(slug)

    def name(self, slug: str) -> str:
        """A type that no longer exists is known only by its slug."""
        return found.name if (found := self.find(slug)) else slug

    def current(self, slugs: Iterable[str]) -> list[str]:
        """The slugs as they are called today, each once, in the same order."""
        return list(dict.fromkeys(found.slug for slug in slugs if (found := self.find(slug))))
