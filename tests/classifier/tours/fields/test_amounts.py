import pytest
from babel.core import get_global
from babel.numbers import get_territory_currencies

from classifier.tours.fields.amounts import find_amounts
from classifier.tours.fields.currencies import settle


def money_in(text, country=None, site_text=""):
    amounts = [amount for amount in find_amounts(text, country) if not amount.is_upper]
    return [(x.value, settle(x.sign, [x.value], country, [site_text])) for x in amounts]


@pytest.mark.parametrize(
    ("text", "country", "value", "currency"),
    [
        ("from €1.250,00", "DE", 1250, "EUR"),
        ("$1,250.50", "US", 1250.5, "USD"),
        ("1 250 €", "FR", 1250, "EUR"),
        ("1\u2009450\xa0€", "FR", 1450, "EUR"),
        ("12€50", "FR", 12.5, "EUR"),
        ("CHF 1'250.–", "CH", 1250, "CHF"),
        ("₹1,25,000/-", "IN", 125000, "INR"),
        ("₹1.5 lakh", "IN", 150000, "INR"),
        ("Rs. 4500", "NP", 4500, "NPR"),
        ("3 days from $450", "US", 450, "USD"),
        ("40 € 2 hours", "FR", 40, "EUR"),
        ("40 €\n2 hours", "FR", 40, "EUR"),
        ("for 2 $40", "US", 40, "USD"),
        ("for 2 USD 40", "US", 40, "USD"),
        ("4\n$ 40", "US", 40, "USD"),
        ("$\n40", "US", 40, "USD"),
        ("$90", "AU", 90, "AUD"),
        ("$90", "TZ", 90, "USD"),
        ("$90", None, 90, "USD"),
        ("$90", "AR", 90, "USD"),
        ("$90.000", "AR", 90000, "ARS"),
        ("$90 USD", "CA", 90, "USD"),
        ("$90USD", "CA", 90, "USD"),
        ("USD $90", "CA", 90, "USD"),
        ("US $90", "CA", 90, "USD"),
        ("USD90", "CA", 90, "USD"),
        ("U$S 90", "AR", 90, "USD"),
        ("90$", "GE", 90, "USD"),
        ("R$ 189,90", None, 189.9, "BRL"),
        ("890 kr", "NO", 890, "NOK"),
        ("kr. 890,-", "DK", 890, "DKK"),
        ("890 kr", "ES", 890, None),
        ("S/. 150", "PE", 150, "PEN"),
        ("R490", "ZA", 490, "ZAR"),
        ("Q350", "GT", 350, "GTQ"),
        ("2500 Lekë", "AL", 2500, "ALL"),
        ("12 000 Ft", "HU", 12000, "HUF"),
        ("IDR 350K", "ID", 350000, "IDR"),
        ("350k IDR", "ID", 350000, "IDR"),
        ("Rp 28,5 Juta", "ID", 28500000, "IDR"),
        ("1.500.000đ", "VN", 1500000, "VND"),
        ("Desde $2,15 millones", "CO", 2150000, "COP"),
        ("от 95 тыс. руб.", "RU", 95000, "RUB"),
        ("1.2万円", "JP", 12000, "JPY"),
        ("1万5000円", "JP", 15000, "JPY"),
        ("1万5千円から", "JP", 15000, "JPY"),
        ("12만 5,000원", "KR", 125000, "KRW"),
        ("料金￥８，０００", "JP", 8000, "JPY"),
        ("NT$1,200", "TW", 1200, "TWD"),
        ("350.00 ر.س", None, 350, "SAR"),
        ("٣٥٠ ريال", "SA", 350, "SAR"),
        ("OMR 18.500", "OM", 18.5, "OMR"),
        ("45,000 DT", "TN", 45, "TND"),
        ("1,250 JOD", "JO", 1250, "JOD"),
        ("$40 - $60", "US", 40, "USD"),
        ("$40 - $60 CAD", "US", 40, "CAD"),
        ("40-60 €", "FR", 40, "EUR"),
        ("From 95 to 140 €", "GR", 95, "EUR"),
        ("от 2500 до 4000 руб.", "RU", 2500, "RUB"),
        ("entre 30 y 50 €", "ES", 30, "EUR"),
        ("Fr. 120.–", "CH", 120, "CHF"),
        ("1 295:-", "SE", 1295, "SEK"),
        ("P1,500", "PH", 1500, "PHP"),
        ("50 km, 60 KM", "BA", 60, "BAM"),
        ('250 ש"ח', "IL", 250, "ILS"),
        ("IDR 1.5M", "ID", 1500000, "IDR"),
        ("$1,200 M.N.", "MX", 1200, "MXN"),
        ("3 400 DH", None, 3400, "MAD"),
        ("150 Dhs", "AE", 150, "AED"),
        ("Tour 2 - 140 €", "GR", 140, "EUR"),
    ],
)
def test_an_amount(text, country, value, currency):
    assert money_in(text, country) == [(value, currency)]


@pytest.mark.parametrize("text", ["R490", "Since 1998, 4000 m", "TOP 10", "ALL 12", "20 KGS"])
def test_no_amount(text):
    assert money_in(text, "US") == []


@pytest.mark.parametrize("text", ["$40 / €35", "$40 €35", "40 $ 35 €", "USD 40 EUR 35"])
def test_a_sign_serves_one_amount(text):
    assert money_in(text) == [(40, "USD"), (35, "EUR")]


def test_every_currency_in_use_is_read_by_its_code():
    for country in get_global("territory_currencies"):
        for code in get_territory_currencies(country):
            for text in (f"{code} 250", f"250 {code}"):
                assert money_in(text, country) == [(250, code)]


def test_a_site_that_names_its_dollars_means_them():
    assert money_in("$900", "MX") == [(900, "MXN")]
    assert money_in("$900", "MX", "All prices are in USD") == [(900, "USD")]
    assert money_in("$900", "PE", "All prices are in CAD") == [(900, "CAD")]


def test_the_telephone_settles_a_sign_that_the_country_does_not():
    assert money_in("$90", None, "Call +61 2 5550 1234") == [(90, "AUD")]
    assert money_in("890 kr", "ES", "Ring +47 55 31 80 42") == [(890, "NOK")]


def test_a_sign_means_one_currency_throughout_a_site():
    assert settle("$", [115, 180, 95], "MX", []) == "USD"
    assert settle("$", [115, 1800, 950], "MX", []) == "MXN"


@pytest.mark.parametrize(
    ("text", "currency"),
    [("Viaje de un mes a Roma: USD 3,200", "MXN"), ("Precios de 2026 en USD", "USD")],
)
def test_a_site_in_spanish_means_pesos_unless_it_says_that_it_quotes_dollars(text, currency):
    assert settle("$", [650, 1250, 2390], "MX", [text]) == currency


def test_amounts_too_large_for_dollars_are_local_however_small_they_are_there():
    assert settle("$", [8000, 15000, 42000], "CL", []) == "CLP"
