"""Tour types as the tagger sees them. Light enough for a migration to import."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

KNOWLEDGE = Path(__file__).parent.parent / "knowledge"


@dataclass(frozen=True, slots=True)
class TypeDefinition:
    slug: str
    name: str
    description: str
    formerly: tuple[str, ...] = ()  # slugs whose knowledge it inherits after a rename or a merge


def built_in_types() -> list[TypeDefinition]:
    entries = tomllib.loads((KNOWLEDGE / "types.toml").read_text("utf-8"))
    return [TypeDefinition(slug, **entry) for slug, entry in entries.items()]
