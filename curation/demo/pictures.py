"""Small abstract landscapes, drawn from a name so that each tour keeps its own."""

import io
import math
import random

from PIL import Image, ImageDraw

SIZE = (640, 400)
_OVERSAMPLING = 2  # Pillow draws no smooth edges, so draw large and shrink
_LAYERS = 5

Colour = tuple[int, ...]

# Top of the sky, horizon, nearest land; then how high and how jagged the land is.
_SCENERIES = {
    "sea": ("#5ab0dd", "#fdebcf", "#075c85", 0.018, False),
    "fjord": ("#7fa6c4", "#f1e7d8", "#123f4d", 0.11, False),
    "hills": ("#8cc5e3", "#fcf0cd", "#35662f", 0.06, False),
    "mountains": ("#5f8fc9", "#fbdcc4", "#27344f", 0.13, True),
    "snow": ("#33508c", "#f5cfd6", "#e9f2fb", 0.08, True),
    "desert": ("#e9906b", "#fde6b4", "#9c4221", 0.05, False),
    "savanna": ("#e8855a", "#ffe3a1", "#5d4a1d", 0.025, False),
    "town": ("#7a86c2", "#ffd9b0", "#6e3440", 0.05, False),
    "night": ("#0b1136", "#6a5a9e", "#090c1f", 0.08, True),
}


def landscape(scenery: str, name: str) -> bytes:
    """A PNG."""
    chance = random.Random(name)
    top, horizon, near, relief, jagged = _SCENERIES[scenery]
    sky, haze, land = (_tinted(colour, chance) for colour in (top, horizon, near))
    width, height = (side * _OVERSAMPLING for side in SIZE)
    image = Image.new("RGB", (width, height))
    draw = ImageDraw.Draw(image)
    for y in range(height):
        draw.line((0, y, width, y), _mix(sky, haze, min(1, y / (0.6 * height))))
    for _ in range(120 if scenery == "night" else 0):
        star = (chance.uniform(0, width), chance.uniform(0, height / 2))
        draw.circle(star, chance.uniform(1, 3), "#e8e8ff")
    sun = (chance.uniform(0.15, 0.85) * width, chance.uniform(0.18, 0.42) * height)
    draw.circle(sun, chance.uniform(0.06, 0.11) * height, "#fff7e0")
    for layer in range(_LAYERS):
        level = 0.52 + 0.1 * layer
        is_roofs = scenery == "town" and layer % 2
        ridge = _roofs(level, chance) if is_roofs else _ridge(level, relief, jagged, chance)
        outline = [(x * width, y * height) for x, y in [*ridge, (1, 1), (0, 1)]]
        draw.polygon(outline, _mix(_mix(haze, sky, 0.4), land, (layer + 1) / _LAYERS))
    file = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


def _ridge(
    level: float, relief: float, jagged: bool, chance: random.Random
) -> list[tuple[float, float]]:
    if jagged:
        peaks = chance.randint(7, 12)
        return [(n / peaks, level - relief * chance.uniform(-0.6, 1.2)) for n in range(peaks + 1)]
    waves = [(chance.uniform(3, 7) * n, chance.uniform(0, math.tau), relief / n**2) for n in (1, 2)]
    return [
        (x, level + sum(size * math.sin(pace * x + shift) for pace, shift, size in waves))
        for x in (n / 160 for n in range(161))
    ]


def _roofs(level: float, chance: random.Random) -> list[tuple[float, float]]:
    points, x = [], 0.0
    while x < 1:
        span, eaves = chance.uniform(0.04, 0.09), level - chance.uniform(0, 0.12)
        gable = eaves - chance.choice((0, 0.04, 0.05))
        points += [(x, eaves), (x + span / 2, gable), (x + span, eaves)]
        x += span
    return points


def _tinted(colour: str, chance: random.Random) -> Colour:
    return tuple(
        min(255, max(0, part + chance.randint(-14, 14))) for part in bytes.fromhex(colour[1:])
    )


def _mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
