"""Shrink a picture from a stranger's server into a thumbnail."""

import io

from PIL import Image, ImageOps

SIZE = (640, 427)
MOST_PIXELS = 25_000_000  # as decoded; a JPEG can be decoded at an eighth of its size
_SMALLEST_SIDE = 100  # anything less is an icon or a counter
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")


def thumbnail_of(picture: bytes) -> bytes | None:
    """WebP of the pixels alone. None for what is no picture, is too small, or is too large."""
    try:
        with Image.open(io.BytesIO(picture), formats=_FORMATS) as image:  # reads only the header
            if min(image.size) < _SMALLEST_SIDE:
                return None
            image.draft("RGB", (SIZE[0], SIZE[0]))
            if image.width * image.height > MOST_PIXELS:
                return None
            ImageOps.exif_transpose(image, in_place=True)
            scale = min(1, image.width / SIZE[0], image.height / SIZE[1])
            size = (round(SIZE[0] * scale), round(SIZE[1] * scale))
            small = ImageOps.fit(image.convert("RGBA"), size, Image.Resampling.LANCZOS)
    except Exception:  # decoders raise errors of many kinds on damaged files
        return None
    flat = Image.new("RGB", small.size, "white")
    flat.paste(small, mask=small)
    packed = io.BytesIO()
    flat.save(packed, "WEBP", quality=70, method=2)
    return packed.getvalue()
