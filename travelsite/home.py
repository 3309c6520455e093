"""The folder that holds an installation's own files."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def make_home(path: str) -> Path:
    home = Path(path).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def stored_secret(path: Path) -> str:
    """Read the secret in `path`, making it first if need be. Only its owner can read the file."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def private_file(path: Path) -> Path:
    """Make an empty file for its owner alone, in case the home is a folder that others can read."""
    if not path.exists():
        path.touch(mode=0o600)
    return path
