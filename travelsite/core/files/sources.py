"""Open a file that the user named: by path or by address, plain, gzipped or zipped."""

import gzip
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.conf import settings

from travelsite.core.errors import InputError
from travelsite.core.identity import user_agent

DEFAULT_MAX_BYTES = 200 << 20
_SLOWEST_DOWNLOAD = 1 << 20  # bytes a second; with the size limit it sets the deadline
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(frozen=True)
class Source:
    name: str  # what messages call it
    path: Path  # its content, unpacked
    scratch: Path  # a folder that lasts as long as the source is open
    url: str = ""  # where it was downloaded from


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


@contextmanager
def open_source(
    given: str | Path, name: str = "", max_bytes: int = DEFAULT_MAX_BYTES
) -> Iterator[Source]:
    """`max_bytes` limits the unpacked size. `name` replaces the path in messages."""
    name, url = name or str(given), ""
    with tempfile.TemporaryDirectory(prefix="tourscout-") as folder:
        scratch, path = Path(folder), Path(given)
        try:
            if is_url(str(given)):
                from travelsite.core.files.downloads import download

                path, seconds = scratch / "download", max(60, max_bytes // _SLOWEST_DOWNLOAD)
                networks = settings.CRAWL_NETWORKS
                url = download(str(given), path, networks, user_agent(), max_bytes, seconds)
            elif not path.is_file():  # a pipe can be read only once
                with path.open("rb") as stream:
                    path = _copy(stream, scratch / "piped", name, max_bytes)
            path = _unpack(path, scratch / "unpacked", name, max_bytes)
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{name}: the archive cannot be unpacked ({error})") from error
        except OSError as error:
            raise InputError(f"{name}: {os.strerror(error.errno or 0).lower()}") from error
        yield Source(name, path, scratch, url)


def _unpack(path: Path, target: Path, name: str, max_bytes: int) -> Path:
    _check_size(path.stat().st_size, name, max_bytes)
    with path.open("rb") as file:
        magic = file.read(4)
    if magic.startswith(b"\x1f\x8b"):
        with gzip.open(path) as stream:
            return _copy(stream, target, name, max_bytes)  # type: ignore[arg-type]
    if magic != b"PK\x03\x04":
        return path
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), name, max_bytes)
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return path
        # macOS adds hidden companions to the archives that it makes.
        files = [x for x in archive.namelist() if x[-1] != "/" and Path(x).name[:1] != "."]
        if len(files) != 1:
            raise InputError(f"{name}: the archive holds {len(files)} files; it must hold one")
        with archive.open(files[0]) as stream:
            return _copy(stream, target, name, max_bytes)


def _copy(stream: IO[bytes], target: Path, name: str, max_bytes: int) -> Path:
    with target.open("wb") as file:
        while chunk := stream.read(1 << 20):
            file.write(chunk)
            _check_size(file.tell(), name, max_bytes)
    return target


def _check_size(size: int, name: str, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"{name}: larger than the limit of {max_bytes >> 20:,} MB")
