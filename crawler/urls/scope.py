"""Which addresses belong to a site."""

import re
from dataclasses import dataclass

from crawler.urls.language import is_language_folder
from crawler.urls.normalize import authority_of, path_of, split

_PAGE_NAME = re.compile(
    r"home|homepage|index|welcome|start|.*\.(?:s?html?|php|aspx?|jsp|cfm)", re.I
)


@dataclass(frozen=True, slots=True)
class Scope:
    """A host and a folder on it. On a shared host, other folders are other sites."""

    origin: str
    authority: str
    folder: str  # without its final slash; empty for the whole host

    @classmethod
    def around(cls, url: str) -> "Scope":
        *folders, last = path_of(url).split("/")
        if last and not _PAGE_NAME.fullmatch(last):
            folders.append(last)
        if len(folders) > 1 and _PAGE_NAME.fullmatch(folders[-1]):
            folders.pop()
        if is_language_folder(folders[-1]):
            folders.pop()
        return cls(split(url)[0], authority_of(url), "/".join(folders))

    @property
    def key(self) -> str:
        return self.authority + self.folder

    def after_move(self, url: str) -> "Scope":
        """The scope once the home page has led to `url`."""
        if self.target(url) is None:
            return Scope.around(url)
        return Scope(split(url)[0], self.authority, self.folder)

    def target(self, url: str) -> str | None:
        """The path and query of an address inside the site, by either scheme, www or not."""
        origin, target = split(url)
        if origin != self.origin and authority_of(url) != self.authority:
            return None
        inside = target.startswith(self.folder) and target[len(self.folder) :][:1] in ("", "/", "?")
        return target if inside else None
