"""The columns of a booking log, under the names that Expedia gave them.

`orig_destination_distance` is left out because it gives the hotel away, and `cnt` because it is
known only afterwards. Neither is read or stored, so no method can use them.
"""

CLUSTER = "hotel_cluster"
BOOKED = "is_booking"
USER = "user_id"
SEARCHED = "date_time"
CHECK_IN = "srch_ci"
CHECK_OUT = "srch_co"
ADULTS = "srch_adults_cnt"
CHILDREN = "srch_children_cnt"
ROOMS = "srch_rm_cnt"
PACKAGE = "is_package"
DESTINATION = "srch_destination_id"
DESTINATION_TYPE = "srch_destination_type_id"
MARKET = "hotel_market"
COUNTRY = "hotel_country"
CONTINENT = "hotel_continent"
HOME_COUNTRY = "user_location_country"

# Not in a log: the group of destinations with similar features, from a destinations file.
LOOKALIKES = "lookalikes"

AREAS = (DESTINATION, MARKET, COUNTRY, CONTINENT)  # from narrow to wide
IDS = (
    *AREAS,
    DESTINATION_TYPE,
    USER,
    "site_name",
    "posa_continent",
    HOME_COUNTRY,
    "user_location_region",
    "user_location_city",
    "channel",
)
COUNTS = (ADULTS, CHILDREN, ROOMS)
FLAGS = ("is_mobile", PACKAGE)
DATES = (SEARCHED, CHECK_IN, CHECK_OUT)
SEARCH_COLUMNS = (*IDS, *COUNTS, *FLAGS, *DATES)
LOG_COLUMNS = (*SEARCH_COLUMNS, BOOKED, CLUSTER)

# Text by column name, as the readers clean it. Empty text is a missing value.
Cells = dict[str, list[str]]


def destination_key(destination: str, market: str) -> str:
    """Where a row names only a market, the market stands in for the destination."""
    return destination or (market and f"market {market}")
