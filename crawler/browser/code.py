"""What a script's text shows of what it does. Each fact is looked for once, when first asked."""

import re
from functools import cached_property

_WRITES = re.compile(
    r"innerHTML|insertAdjacentHTML|appendChild|replaceChildren|createRoot|\.(?:html|append|load)\("
)
_REPEATS_OR_ASKS = re.compile(r"\.(?:map|forEach|each|find|load)\(|for ?\(|fetch\(|ajax|getJSON")
_QUERY_READERS = ("URLSearchParams", "searchParams", "location.search")
_IMPORT = re.compile(r"""(?:from|import)\s?\(?["'](\.{0,2}/[^"']{1,200}\.m?js)["']""")
_PRICE_KEY = re.compile(r"""pr(?:ice|ecio|e[cç]o|ix|ezzo|eis)\w{0,10}["']?\s?:""")
_TITLE = re.compile(
    r"""(?:title|name|titulo|nombre|nome?)["']?\s?:\s?(["'`])([^"'`\\\n]{8,90})\1"""
)
_LONGEST_DATA = 400_000  # characters; more is a site builder's own state


class Code:
    def __init__(self, text: str) -> None:
        self.text = text

    def quotes(self, name: str) -> bool:
        """As a string of its own, or in a selector."""
        text = self.text
        return name in text and any(
            text[found.start() - 1] in "\"'`#.["
            and text[found.end() : found.end() + 1] in "\"'`] ="
            for found in re.finditer(re.escape(name), text)
        )

    @cached_property
    def writes_markup(self) -> bool:
        return bool(_WRITES.search(self.text))

    @cached_property
    def repeats_or_asks(self) -> bool:
        return bool(_REPEATS_OR_ASKS.search(self.text))

    @cached_property
    def reads_query(self) -> bool:
        return any(reader in self.text for reader in _QUERY_READERS)

    @cached_property
    def imports(self) -> list[str]:
        return _IMPORT.findall(self.text) if "import" in self.text else []

    @cached_property
    def priced_titles(self) -> set[str]:
        """The titles in data that also has several prices."""
        if len(self.text) > _LONGEST_DATA or len(_PRICE_KEY.findall(self.text)) < 2:
            return set()
        return {title for _, title in _TITLE.findall(self.text)[:100]}
