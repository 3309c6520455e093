"""Multiply a generated directory in SQL, which is many times faster than publishing more."""

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max

from catalog.models import Listing, Tour, TourNumber
from catalog.search.index import TABLE
from classifier.models import Prediction
from crawler.models import Site


@transaction.atomic
def multiply(times: int) -> None:
    """Copy all that the website reads. Each word and place then has so many times the tours."""
    sites, tours = (x.objects.aggregate(last=Max("pk"))["last"] for x in (Site, TourNumber))
    key = "key" if connection.vendor == "postgresql" else "rowid"
    with connection.cursor() as cursor:
        for copy in range(1, times):
            site, tour = f"+ {copy * sites}", f"+ {copy * tours}"
            for model, last, endings in (
                (Site, sites, {"id": site, "key": f"|| '{copy}'"}),
                (Prediction, sites, {"site_id": site}),
                (Listing, sites, {"site_id": site}),
                (TourNumber, tours, {"id": tour, "site_id": site}),
                (Tour, tours, {"number_id": tour, "listing_id": site}),
            ):
                meta = model._meta
                names = [str(field.column) for field in meta.fields]
                values = ", ".join(f"{x} {endings.get(x, '')}" for x in names)
                cursor.execute(
                    f"INSERT INTO {meta.db_table} ({', '.join(names)}) SELECT {values}"
                    f" FROM {meta.db_table} WHERE {meta.pk.column} <= {last}"
                )
            cursor.execute(
                f"INSERT INTO {TABLE} ({key}, terms)"
                f" SELECT CASE WHEN {key} > 0 THEN {key} {tour} ELSE {key} - {copy * sites} END,"
                f" terms FROM {TABLE} WHERE {key} BETWEEN {-sites} AND {tours}"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), [Site, TourNumber]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
