"""A candidate that has passed the sieve."""

from classifier.tours.candidates import Candidate
from classifier.tours.likeness import overlap, page_key, words_of
from classifier.tours.page_features import PageReading
from classifier.trees import Floats


class Mention:
    def __init__(
        self, candidate: Candidate, reading: PageReading, row: Floats, score: float
    ) -> None:
        self.candidate, self.reading = candidate, reading
        self.row, self.score = row, score  # its features, and what the latest scorer makes of them
        self.copies = 1  # the pages that repeat it
        self.name_score = 0.0  # the chance that it is the tour's proper name
        self.words = words_of(candidate.name)
        self.page = page_key(reading.page.url)
        self.names_page = self._says_what_its_page_is_about()
        # The key of the page that may be its own: the one that it names or leads to.
        self.subject = (candidate.link and page_key(candidate.link)) or None
        if self.names_page:
            self.subject = None if reading.facts["is_home"] else self.page

    def _says_what_its_page_is_about(self) -> bool:
        x, main = self.candidate, self.reading.main
        if x.form == "title" or x is main:
            return True
        if x.markup:
            return not x.link and (
                x.peers == 1 or overlap(self.words, words_of(main.name if main else "")) > 0.5
            )
        return bool(main and main.span.start <= x.span.start < main.span.end)
