"""What the pipeline tells the crawler of a site, which decides how far the site is read."""

from collections.abc import Collection, Mapping

from crawler.models import Reading


def read_on(tour_pages: Mapping[int, Collection[str] | None]) -> None:
    """For each operator, the addresses of and with its tours; None for a site that is none.

    Call it in the transaction that publishes the sites.
    """
    Reading.objects.bulk_create(
        [
            Reading(site_id=pk, is_operator=urls is not None, tour_pages="\n".join(urls or ()))
            for pk, urls in tour_pages.items()
        ],
        update_conflicts=True,
        unique_fields=["site"],
        update_fields=["is_operator", "tour_pages"],
    )
