"""What a visit is given, and what it hands back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from crawler.crawl.agenda import Brief
from crawler.crawl.frontier import Frontier
from crawler.crawl.pages import SitePages
from crawler.outcomes import Reply, Stage, Status

LoadPage = Callable[[int], Awaitable[Reply]]  # a stored page's content, by its id


@dataclass
class Assignment:
    url: str
    stage: Stage
    brief: Brief
    request_limit: int | None = None
    frontier: Frontier | None = None  # the one to go on with; at the start, the last crawl's
    pages: SitePages = field(default_factory=SitePages)
    earlier: dict[str, Reply] = field(default_factory=dict)  # replies from before a break
    unstored_bytes: int = 0  # of the pages that its visit has read


@dataclass
class Outcome:
    """With a frontier, the site was read, if only in part. Without one, `status` says why not."""

    status: Status
    reason: str = ""
    home: str = ""  # where the home page ended
    home_key: str = ""
    frontier: Frontier | None = None
    pages: SitePages = field(default_factory=SitePages)
    wait: float = 0  # the least seconds before a site that failed is tried again
    requests: int = 0
    was_answered: bool = False
    has_progressed: bool = False
    resume_at: float | None = None  # set when the site asked for a wait
    replies: dict[str, Reply] = field(default_factory=dict)  # to go on from
