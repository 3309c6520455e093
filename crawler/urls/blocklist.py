"""Match addresses against the blocklist."""

from collections.abc import Iterable

from crawler.urls.normalize import host_of, path_of

BLOCKED_REASON = "The site is on the blocklist."


def block_pattern(url: str) -> str:
    """A host, which covers its subdomains too, with a folder if the address has one."""
    return host_of(url) + path_of(url).rstrip("/")


class Blocklist:
    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._folders_by_host: dict[str, list[str]] = {}
        for pattern in patterns:
            host, slash, folder = pattern.partition("/")
            self._folders_by_host.setdefault(host, []).append(f"{slash}{folder}/")

    def __contains__(self, url: str) -> bool:
        if not self._folders_by_host or not url:
            return False
        labels, path = host_of(url).split("."), path_of(url) + "/"
        return any(
            path.startswith(folder)
            for start in range(len(labels))
            for folder in self._folders_by_host.get(".".join(labels[start:]), ())
        )
