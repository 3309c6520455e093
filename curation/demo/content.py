"""The sample sites, as the files in sites/ describe them."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class SampleTour:
    name: str
    price: int
    duration: str  # as the page words it
    text: str


@dataclass(frozen=True)
class SampleSite:
    name: str
    tagline: str
    about: str
    address: str = ""
    language: str = "en"
    scenery: str = "hills"  # a palette in pictures.py
    robots: str = "User-agent: *\nDisallow: /private/\n"
    listed: bool = True  # False: not in the seed list, and only the directory leads to it
    # Operators
    layout: str = "cards"  # "markup", "cards", "pages", "table" or "scripts"
    types: list[str] = field(default_factory=list)
    currency: str = ""
    tours: list[SampleTour] = field(default_factory=list)
    # Other sites
    pages: list[list[str]] = field(default_factory=list)  # title and text
    directory: bool = False

    @property
    def is_operator(self) -> bool:
        return bool(self.tours)


@cache
def sample_sites() -> list[SampleSite]:
    """Always in the same order, which decides their addresses."""
    return [
        SampleSite(**site | {"tours": [SampleTour(**tour) for tour in site.get("tours", [])]})
        for path in sorted((_HERE / "sites").glob("*.toml"))
        for site in tomllib.loads(path.read_text("utf-8"))["site"]
    ]


@cache
def phrases(language: str) -> dict[str, str]:
    words: dict[str, str] = tomllib.loads((_HERE / "phrases.toml").read_text("utf-8"))[language]
    return words
