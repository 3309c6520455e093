"""The columns of a booking log: Expedia's, under its names, and those that describe a hotel.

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

HOTEL = "hotel"
STARS = "hotel_stars"
LOCATION = "hotel_location"
CENTRE_KM = "hotel_km_to_centre"
LATITUDE = "hotel_latitude"
LONGITUDE = "hotel_longitude"
NIGHT_PRICE = "price_per_night"
TOTAL_PRICE = "total_price"
CURRENCY = "currency"
REFERENCE = "booking_reference"

# Read but not stored: they give the check-out, and whether the row is a booking.
NIGHTS = "nights"
CANCELLED = "is_cancelled"
STATUS = "booking_status"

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
LOG_COLUMNS = (*SEARCH_COLUMNS, BOOKED, CLUSTER)  # what the methods learn from

HOTEL_TEXTS = (HOTEL, LOCATION, CURRENCY)
HOTEL_NUMBERS = (STARS, CENTRE_KM, LATITUDE, LONGITUDE, NIGHT_PRICE, TOTAL_PRICE)
HOTEL_COLUMNS = (*HOTEL_TEXTS, *HOTEL_NUMBERS)
STORED_COLUMNS = (*LOG_COLUMNS, *HOTEL_COLUMNS, REFERENCE)

MARKET_PREFIX = "market "

# Text by column name, as the readers clean it. Empty text is a missing value.
Cells = dict[str, list[str]]


def destination_key(destination: str, market: str) -> str:
    """Where a row names only a market, the market stands in for the destination."""
    return destination or (market and MARKET_PREFIX + market)
