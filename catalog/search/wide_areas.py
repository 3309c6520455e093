"""Continents and seas, from knowledge/areas.toml."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from catalog.search.areas import Area, Spot
from classifier.places import COUNTRY, PLACE, REGION, name_keys


def wide_area(name_key: int) -> Area | None:
    return _by_key().get(name_key)


def wide_area_words() -> list[str]:
    return [name for name in _by_name() if name.isalpha()]


@cache
def _by_key() -> dict[int, Area]:
    areas = _by_name()
    return dict(zip(name_keys(list(areas)).tolist(), areas.values(), strict=True))


@cache
def _by_name() -> dict[str, Area]:
    text = (Path(__file__).parent.parent / "knowledge/areas.toml").read_text("utf-8")
    areas: dict[str, Area] = {}
    for name, parts in tomllib.loads(text).items():
        rows = [(0, 0, 0, 0, code, COUNTRY, 0) for code in parts["countries"].split()]
        rows += [(lat, lon, km, 0, "", REGION, 0) for lat, lon, km in parts.get("circles", [])]
        area = Area(Spot("", name, "", "wide", np.nan, np.nan), np.array(rows, PLACE))
        areas |= dict.fromkeys([name.removeprefix("the "), *parts.get("also", [])], area)
    return areas
