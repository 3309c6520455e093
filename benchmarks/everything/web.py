"""Websites made from the demo's samples, each with a name, a town and words of its own."""

import re
from dataclasses import replace
from typing import Any

from benchmarks.catalog import Generator
from curation.demo.content import SampleSite, sample_sites
from curation.demo.pages import render
from curation.demo.pictures import landscape

DIRECTORY = 0  # this site links to those that only discovery finds
_GONE, _COPIED, _PICTURED = 25, 20, 40  # one site in so many


class Web:
    def __init__(self, generator: Generator, listed: int) -> None:
        self.listed, self._generator = listed, generator
        models = [site for site in sample_sites() if not site.directory]
        count = listed + listed // 10
        self.towns = generator.skewed(generator.towns, count)
        self.sites = [self._varied(generator.chance.choice(models), town) for town in self.towns]
        self.sites[DIRECTORY] = next(site for site in sample_sites() if site.directory)
        for number in range(_COPIED, listed, _COPIED):
            self.sites[number], self.towns[number] = self.sites[number - 1], self.towns[number - 1]
        self._rendered: dict[int, dict[str, str]] = {}

    def page(self, number: int, path: str, urls: list[str]) -> str | bytes | None:
        site, has_pictures = self.sites[number], number % _PICTURED == 1
        if number % _GONE == 7:
            return None
        if path.endswith(".png"):
            return landscape(site.scenery, site.name + path)
        if number not in self._rendered:
            unlisted = range(self.listed, len(urls)) if number == DIRECTORY else ()
            self._rendered[number] = render(site, {urls[n]: self.sites[n] for n in unlisted})
        html = self._rendered[number].get(path)
        return (
            html if has_pictures or not html else re.sub(r'<img[^>]*>|"image": "[^"]*", ', "", html)
        )

    def _varied(self, model: SampleSite, town: Any) -> SampleSite:
        def words(count: int) -> str:
            return " ".join(self._generator.skewed(self._generator.words, count))

        tours = [
            replace(x, name=f"{x.name} {words(1).title()}", text=f"{x.text} {words(6)}.")
            for x in model.tours
        ]
        return replace(
            model,
            name=f"{words(2).title()} {model.name}",
            tagline=f"{model.tagline}, {town.name}",
            about=f"{model.about} {town.name}: {words(30)}.",
            address=f"{words(1).title()} 1, {town.name}, {town.country}",
            tours=tours,
        )
