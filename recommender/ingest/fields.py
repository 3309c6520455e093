"""What each kind of file may hold, in plain words, and the headings that people give it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from recommender import columns as c
from recommender.ingest.amounts import (
    clean_currency,
    clean_degrees,
    clean_distance,
    clean_price,
    clean_stars,
)
from recommender.ingest.dates import check_date
from recommender.ingest.values import clean_count, clean_flag, clean_id, clean_status

ID, NAME, HOTELS = "id", "name", "hotels"

Cleaner = Callable[[str], str]


class Field(NamedTuple):
    label: str
    headings: str = ""  # other than its own name, likeliest first, with commas between them
    clean: Cleaner = clean_id  # raises ValueError for a cell that cannot be this field's


Fields = Mapping[str, Field]  # by name. A heading goes to the first field that lists it.

_PLACES = (
    "destination, destination name, destination city, hotel city, property city, city, city name,"
    "town, resort, reiseziel, stadt, ort, destino, ciudad, cidade, localidade, ville, citta,"
    "destinazione, bestemming, plaats, destination id, city id"
)
_HOTELS = (
    "hotel, hotel name, property, property name, accommodation, accommodation name, lodging,"
    "listing, unterkunft, hotelname, alojamiento, alojamento, hebergement, albergo, struttura"
)
_CLUSTERS = "cluster, cluster id, hotel group"
_LATITUDE = partial(clean_degrees, limit=90)
_LONGITUDE = partial(clean_degrees, limit=180)
# Whether these are for a night or for the whole stay, the amounts tell.
VAGUE_PRICES = (
    "price, amount, cost, value, revenue, preis, betrag, precio, preco, valor, prix, prezzo"
)

LOG_FIELDS: Fields = {
    c.HOTEL: Field("Hotel", f"{_HOTELS}, hotel id, property id"),
    c.DESTINATION: Field("Destination (city, town or resort)", f"{_PLACES}, place, location"),
    c.USER: Field(
        "Guest (id, e-mail or name)",
        "guest id, customer id, client id, traveller id, traveler id, member id, customer number,"
        "customer no, customer ref, guest email, customer email, client email, email,"
        "email address, guest, guest name, lead guest, customer, customer name, client,"
        "client name, traveller, traveler, user, booker, kundennummer, kunde, gast, cliente,"
        "huesped, hospede, ospite, full name, name",
    ),
    c.SEARCHED: Field(
        "Date of booking",
        "booking date, booked, booked on, booked at, booked date, date booked, date of booking,"
        "reservation date, created, created at, created on, order date, search date, timestamp,"
        "buchungsdatum, fecha de reserva, data da reserva, data de reserva, date de reservation,"
        "data prenotazione, date",
        check_date,
    ),
    c.CHECK_IN: Field(
        "Check-in",
        "check in, check in date, arrival, arrival date, arrive, start date, stay date, date from,"
        "from, start, anreise, entrada, llegada, chegada, arrivee, arrivo, aankomst",
        check_date,
    ),
    c.CHECK_OUT: Field(
        "Check-out",
        "check out, check out date, departure, departure date, depart, end date, date to, to, end,"
        "abreise, salida, saida, partida, partenza, vertrek",
        check_date,
    ),
    c.NIGHTS: Field(
        "Number of nights",
        "number of nights, no of nights, length of stay, nachte, noches, noites, nuits, notti",
        clean_count,
    ),
    c.ADULTS: Field(
        "Number of adults",
        "adults, number of adults, no of adults, erwachsene, adultos, adultes, adulti, guests,"
        "number of guests, pax, persons, people, party size, personen",
        clean_count,
    ),
    c.CHILDREN: Field(
        "Number of children",
        "children, number of children, no of children, kids, kinder, ninos, criancas, enfants,"
        "bambini",
        clean_count,
    ),
    c.ROOMS: Field(
        "Number of rooms",
        "rooms, number of rooms, no of rooms, habitaciones, quartos, chambres, camere",
        clean_count,
    ),
    c.NIGHT_PRICE: Field(
        "Price of a room for a night",
        "price night, price a night, nightly price, nightly rate, night rate, rate per night,"
        "cost per night, per night, daily rate, room rate, adr, preis pro nacht, precio por noche,"
        "preco por noite, prix par nuit, prezzo per notte",
        clean_price,
    ),
    c.TOTAL_PRICE: Field(
        "Price of the whole stay",
        "total, total amount, total cost, total paid, amount paid, price total, booking value,"
        f"gesamtpreis, precio total, preco total, prix total, importe, {VAGUE_PRICES}, rate",
        clean_price,
    ),
    c.CURRENCY: Field("Currency", "currency code, wahrung, moneda, moeda, devise", clean_currency),
    c.STARS: Field(
        "Hotel's stars",
        "stars, star, star rating, hotel star rating, hotel class, sterne, estrellas, estrelas,"
        "etoiles, stelle",
        clean_stars,
    ),
    c.LOCATION: Field(
        "Hotel's setting (centre, beach, …)",
        "setting, location type, location, area, zone, neighbourhood, neighborhood, district, lage,"
        "zona",
    ),
    c.CENTRE_KM: Field(
        "Hotel's distance to the centre",
        "distance to centre, distance to center, distance from centre, distance from center,"
        "distance to city centre, distance to city center, to centre, to center, from centre,"
        "from center, centre distance, center distance, distance",
        clean_distance,
    ),
    c.LATITUDE: Field("Hotel's latitude", "latitude, lat, hotel lat", _LATITUDE),
    c.LONGITUDE: Field("Hotel's longitude", "longitude, lon, lng, long, hotel lon", _LONGITUDE),
    c.CLUSTER: Field("Hotel group, if you have your own", _CLUSTERS),
    c.MARKET: Field("Region around the destination", "market, region, province, hotel region"),
    c.COUNTRY: Field(
        "Country of the hotel",
        "destination country, country, country code, land, pais, pays, paese",
    ),
    c.CONTINENT: Field("Continent of the hotel", "continent"),
    c.DESTINATION_TYPE: Field("Kind of destination", "destination type"),
    c.HOME_COUNTRY: Field(
        "Guest's country", "guest country, customer country, home country, nationality"
    ),
    "user_location_region": Field("Guest's region", "guest region, customer region"),
    "user_location_city": Field("Guest's city", "guest city, customer city, home city"),
    c.REFERENCE: Field(
        "Booking reference",
        "booking ref, booking id, booking number, booking no, reservation id, reservation number,"
        "reservation no, confirmation number, confirmation code, reference, ref, buchungsnummer",
    ),
    c.STATUS: Field(
        "Status (confirmed, cancelled, …)",
        "status, reservation status, estado, statut",
        clean_status,
    ),
    c.CANCELLED: Field("Cancelled (yes or no)", "cancelled, canceled, is canceled", clean_flag),
    c.BOOKED: Field("Booked, not only viewed (yes or no)", "booked", clean_flag),
    c.PACKAGE: Field("Part of a package (yes or no)", "package", clean_flag),
    "is_mobile": Field("Booked on a phone (yes or no)", "", clean_flag),
    "channel": Field("Sales channel", "booking channel, sales channel"),
    "site_name": Field("Website booked on"),
    "posa_continent": Field("Continent of that website"),
}
SEARCH_FIELDS: Fields = {ID: Field("Id of the search", "", str)} | {
    name: field for name, field in LOG_FIELDS.items() if name in (*c.SEARCH_COLUMNS, c.NIGHTS)
}
DESTINATION_FIELDS: Fields = {
    c.DESTINATION: Field("Destination, as in the booking log", f"destination id, id, {_PLACES}"),
    c.MARKET: Field("Region, if the log has no destinations", "market"),
    NAME: Field("Name to show", _PLACES),
    "latitude": Field("Latitude", "lat"),
    "longitude": Field("Longitude", "lon, lng, long"),
}
CLUSTER_FIELDS: Fields = {
    c.CLUSTER: Field("Hotel group, as in the booking log", f"{_CLUSTERS}, group, id"),
    NAME: Field("Name to show", "cluster name, group name"),
    HOTELS: Field("Its hotels", _HOTELS, str),
    c.DESTINATION: Field("Destination of these hotels", _PLACES),
}
