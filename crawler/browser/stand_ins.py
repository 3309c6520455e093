"""What runs in place of another host's script that cannot be had.

A site's own script often calls a library for sliders or icons before it draws its tours, and stops
there if the library is missing. The names that it misses are learned from its errors.
"""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_JQUERY = re.compile(r"/jquery(?:-[\d.]+|-latest)?(?:\.slim)?(?:\.min)?\.js(?:\?|$)", re.IGNORECASE)
_MISSED = re.compile(r"([\w$]{1,40}) is not defined|\(\.\.\.\)\.(\w{1,40}) is not a function")
_MOST_NAMES = 20


class StandIns:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self._is_in_use = False

    def script_for(self, url: str) -> bytes:
        self._is_in_use = True
        if _JQUERY.search(url):  # sites draw with this one, so it must work
            return _jquery()
        return f"__tourscout.standIn({json.dumps(sorted(self.names))})".encode()

    def learn(self, error: str) -> None:
        missed = _MISSED.search(error)
        if missed and self._is_in_use and len(self.names) < _MOST_NAMES:
            self.names.add(missed[1] or missed[2])


@cache
def _jquery() -> bytes:
    """The copy that comes with Django's admin."""
    django = find_spec("django")
    assert django and django.origin
    folder = Path(django.origin).parent / "contrib/admin/static/admin/js/vendor/jquery"
    return (folder / "jquery.min.js").read_bytes()
