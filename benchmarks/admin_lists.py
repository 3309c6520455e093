"""The admin's lists and queues, with the searches and filters that read the most rows."""

from benchmarks.replies import Request

_QUEUES = ("informative", "held", "disputed", "changed")
_LABEL_QUERIES = ("", "?q={address}", "?q=kayak", "?q=nowhere", "?kind=rough")
_SITE_QUERIES = (
    *("", "?p={deep_page}", "?o=1", "?o=5", "?q=kayak", "?q={address}", "?q=nowhere", "?q=zq"),
    *("?q=kayak+island+cliffs", "?type=golf", "?status__exact=failed", "?operator=yes"),
    *("?published=no", "?labelled=no", "?origin=copy"),
    "?q=kayak&type=water&operator=yes&labelled=no",
)

ADMIN_LISTS = [
    *(
        Request(f"/admin/{page}")
        for page in ("", "queues/", "duplicates/", "suggested/", "clusters/", "audits/")
    ),
    *(Request(f"/admin/review/{queue}/") for queue in _QUEUES),
    *(Request(f"/admin/review/{queue}/next/", {"count": "5"}) for queue in _QUEUES),
    *(Request(f"/admin/classifier/label/{query}") for query in _LABEL_QUERIES),
    *(Request(f"/admin/crawler/site/{query}") for query in _SITE_QUERIES),
    Request("/admin/crawler/site/{site}/change/"),
]
