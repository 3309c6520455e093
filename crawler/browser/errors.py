"""How reading a page in the browser can fail."""


class BrowserError(Exception):
    """In words for a curator."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
