"""Sites that discovery may try, ranked by how likely each is to be a tour operator."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from crawler.urls.normalize import host_of
from crawler.urls.page_kind import speaks_of_tours

_USUAL_SHARE = 0.15  # of links that lead to an operator
_PRIOR_TRIES = 4  # how many tries it takes for a clue's own record to count as much as its prior
_WORD = re.compile(r"[^\W\d_]{3,}")
_TRADE_WORDS = re.compile(
    r"outfitter|guides|guiding|paddl|snorkel|scuba|\bdive|fishing|balloon|heli|skydiv|paraglid"
    r"|bike|cycling|walks|riding|canoe|surf|whale|birding|retreat|boat|yacht|outdoor|travel|turismo"
)
_OTHER_TRADES = re.compile(
    r"hotel|hostel|inn\b|motel|guest ?house|apartment|restaurant|caf[eé]|pizz|\bbar\b|blog|news"
    r"|magazin|design|theme|templat|hosting|powered|insurance|weather|airline|airport|\bbank"
    r"|shop|store|museum|council|ministry|tourism|tourist (?:office|board|info)|\.gov\b|\.edu\b"
)
_PRIOR_ODDS = {"tour words": 2.0, "trade words": 1.2, "other trade": -2.5, "on every page": -1.0}


@dataclass
class Lead:
    url: str
    found_on: str
    clues: set[str] = field(default_factory=set)


class Leads:
    """Each link gives clues: its words, the page and the kind of site that it stands on.

    A few clues start with odds of their own. Every clue then gains or loses by how the sites
    that had it turned out, so a page of operators is worked through and a page of hotels is left.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, Lead] = {}
        self._tries: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, key: str, url: str, anchor: str, page: str, facts: Mapping[str, bool]) -> None:
        words = f"{anchor} {host_of(url)}".lower()
        signs = {
            "tour words": speaks_of_tours(words),
            "trade words": bool(_TRADE_WORDS.search(words)),
            "other trade": bool(_OTHER_TRADES.search(words)),
            **facts,
        }
        candidate = self._waiting.setdefault(key, Lead(url, page))
        candidate.clues |= {name for name, holds in signs.items() if holds}
        if len(candidate.clues) < 20:
            candidate.clues |= {f"page {page}", *_WORD.findall(anchor.lower())[:5]}

    def take(self, count: int) -> dict[str, Lead]:
        weights = {clue: self._weight(clue) for clue in (*self._tries, *_PRIOR_ODDS)}

        def promise(key: str) -> float:
            return math.fsum(weights.get(clue, 0) for clue in self._waiting[key].clues)

        return {
            key: self._waiting.pop(key) for key in heapq.nlargest(count, self._waiting, promise)
        }

    def learn(self, candidate: Lead, is_operator: bool) -> None:
        self._tries.update(candidate.clues)
        if is_operator:
            self._hits.update(candidate.clues)

    def _weight(self, clue: str) -> float:
        """The log odds of sites with this clue, against those of any site."""
        usual = math.log(_USUAL_SHARE / (1 - _USUAL_SHARE))
        prior = 1 / (1 + math.exp(-usual - _PRIOR_ODDS.get(clue, 0)))
        share = (self._hits[clue] + _PRIOR_TRIES * prior) / (self._tries[clue] + _PRIOR_TRIES)
        weight = math.log(share / (1 - share)) - usual
        return weight if " " in clue else weight / 3  # the words of one anchor say much the same
