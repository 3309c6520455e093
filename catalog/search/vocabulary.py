"""The words of knowledge/search.toml."""

import tomllib
from pathlib import Path

_KNOWN = tomllib.loads((Path(__file__).parent.parent / "knowledge/search.toml").read_text("utf-8"))

NEAR = frozenset(_KNOWN["near"].split())
WITHIN = frozenset(_KNOWN["within"].split())
FILLER = frozenset(_KNOWN["filler"].split()) | NEAR | WITHIN | {"close"}
OUTINGS = frozenset(_KNOWN["outings"].split())
TYPE_WORDS: dict[str, str] = _KNOWN["types"]
