import pytest

from classifier.tours.currencies import SiteCurrencies
from classifier.tours.durations import duration_in_name, find_duration
from classifier.tours.money import find_mentions
from classifier.tours.prices import choose_price


def price_in(text, country="US", site_text=""):
    return choose_price(text, find_mentions(text, SiteCurrencies(country, [site_text])))


@pytest.mark.parametrize(
    ("text", "country", "expected"),
    [
        ("from €1.250,00", "DE", (1250, "EUR")),
        ("$1,250.50", "US", (1250.5, "USD")),
        ("1 250 €", "FR", (1250, "EUR")),
        ("CHF 1'250.–", "CH", (1250, "CHF")),
        ("₹1,25,000/-", "IN", (125000, "INR")),
        ("Rs. 4500", "NP", (4500, "NPR")),
        ("3 days from $450", "US", (450, "USD")),
        ("40 € 2 hours", "FR", (40, "EUR")),
        ("for 2 $40", "US", (40, "USD")),
        ("$90", "AU", (90, "AUD")),
        ("$90", "TZ", (90, "USD")),
        ("$90", None, (90, "USD")),
        ("$90", "AR", (90, "USD")),
        ("$90.000", "AR", (90000, "ARS")),
        ("$90 USD", "CA", (90, "USD")),
        ("USD $90", "CA", (90, "USD")),
        ("USD90", "CA", (90, "USD")),
        ("U$S 90", "AR", (90, "USD")),
        ("90$", "GE", (90, "USD")),
        ("890 kr", "NO", (890, "NOK")),
        ("kr. 890,-", "DK", (890, "DKK")),
        ("890 kr", "ES", None),
        ("S/. 150", "PE", (150, "PEN")),
        ("R490", "ZA", (490, "ZAR")),
        ("R490", "US", None),
        ("IDR 350K", "ID", (350000, "IDR")),
        ("350k IDR", "ID", (350000, "IDR")),
        ("1.500.000đ", "VN", (1500000, "VND")),
        ("1.2万円", "JP", (12000, "JPY")),
        ("料金￥8,000", "JP", (8000, "JPY")),
        ("NT$1,200", "TW", (1200, "TWD")),
        ("$40 / €35", "US", (40, "USD")),
        ("$40 - $60", "US", (40, "USD")),
        ("40-60 €", "FR", (40, "EUR")),
        ("Children $20, adults $40", "US", (40, "USD")),
        ("$40 with park fees included", "US", (40, "USD")),
        ("Was $60, now $40", "US", (40, "USD")),
        ("Deposit: $50", "US", None),
        ("Entrance fee $12", "US", None),
        ("Photos +$15", "US", None),
        ("$200\n$120\n$90", "US", None),
        ("$0", "US", None),
        ("Since 1998, 4000 m", "US", None),
    ],
)
def test_prices(text, country, expected):
    assert price_in(text, country) == expected


def test_a_site_that_names_us_dollars_means_them():
    assert price_in("$900", "MX") == (900, "MXN")
    assert price_in("$900", "MX", "All prices are in USD") == (900, "USD")


@pytest.mark.parametrize(
    ("line", "minutes"),
    [
        ("half day", 240),
        ("Full-day", 480),
        ("1 day", 480),
        ("3 días / 2 noches", 4320),
        ("2 nights", 4320),
        ("4D/3N", 5760),
        ("2泊3日", 4320),
        ("2h30", 150),
        ("4h 45min", 285),
        ("1,5 Stunden", 90),
        ("2½ hours", 150),
        ("3-4 hours", 180),
        ("2 недели", 20160),
        ("Duration: 20 minutes", 20),
        ("20 minutes", None),
        ("Cancel 48 hours before", None),
        ("9h - 17h", None),
        ("Day 2", None),
        ("5月3日", None),
    ],
)
def test_durations(line, minutes):
    assert find_duration([line]) == minutes


@pytest.mark.parametrize(
    ("name", "minutes"),
    [("Three-Day Lake Safari", 4320), ("九寨沟三日游", 4320), ("Big 5 Safari", None)],
)
def test_durations_in_names(name, minutes):
    assert duration_in_name(name) == minutes
