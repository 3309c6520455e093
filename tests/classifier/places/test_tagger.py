import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import Document
from classifier.places.tagger import PlaceTagger
from classifier.tags import Evidence
from classifier.tour_wording import TourWording
from tests.classifier.places.support import gazetteer, site
from travelsite.core.geo import km


def places(document):
    document = Document.from_text(document) if isinstance(document, str) else document
    return PlaceTagger(gazetteer()).tag([document])[0]


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("Dolphin cruises in St. Petersburg, Florida", "St. Petersburg", "US"),
        ("Walking tours of St. Petersburg and the Hermitage Museum", "Saint Petersburg", "RU"),
        ("Ghost walks in Paris, TX", "Paris", "US"),
        ("Skip the line at the Louvre and the Eiffel Tower in Paris", "Paris", "FR"),
        ("kayak tours in tromso under the midnight sun", "Tromsø", "NO"),
        ("Excursión de un día al Parque Nacional de Yosemite", "Yosemite National Park", "US"),
        ("Geführte Radreisen in der Toskana", "Tuscany", "IT"),
        ("Wanderreisen auf Island mit kleinen Gruppen", "Iceland", "IS"),
        ("Зимние туры на Байкале для всей семьи", "Lake Baikal", "RU"),
        ("Экскурсии по Казани с гидом", "Kazan", "RU"),
        ("屋久島のトレッキングツアーをご案内します", "Yakushima", "JP"),
        ("我们提供张家界的徒步旅游", "Zhangjiajie", "CN"),
        ("Diving in Cura\u0063\u0327ao", "Curaçao", "CW"),
        ("Float the Missouri River in Montana", "Missouri River", "US"),
        ("Ski the Alps with us in Austria", "Austria", "AT"),
        ("Tours of Peru: Lima, Cusco, Iquitos, Arequipa and Trujillo", "Peru", "PE"),
    ],
)
def test_the_main_place(text, name, country):
    main = places(text)[0]
    assert (main.name, main.country) == (name, country)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Oprowadzam po Wrocławiu i nie tylko, od 2005 roku", "Wrocław"),
        ("Komentované vycházky v Praze s průvodcem", "Prague"),
        ("Järjestämme opastettuja retkiä Helsingissä ja sen lähellä", "Helsinki"),
        ("Wir zeigen Ihnen die Dresdner Kirchen", "Dresden"),
        ("Geführte Schwarzwaldtouren für die ganze Familie", "Black Forest"),
        ("Проводжу екскурсії по Києву та околицях", "Kyiv"),
        ("ننظم رحلات غوص يومية بالغردقة", "Hurghada"),
        ("부산에서 출발하는 요트 투어", "Busan"),
    ],
)
def test_a_bent_or_joined_name_is_read_as_the_name(text, name):
    assert places(text)[0].name == name


@pytest.mark.parametrize(
    ("where", "lat", "lon"),
    [
        ("Sydney, N.S.", 46.14, -60.19),
        ("Rome, N.Y.", 43.21, -75.46),
        ("Portland, Me.", 43.66, -70.26),
        ("Naples, Fla.", 26.14, -81.8),
        ("Denmark, WA", -34.96, 117.35),
        ("Vancouver WA", 45.63, -122.66),
        ("Bonito/PE", -8.47, -35.73),
        ("Berlin, DE", 52.52, 13.41),
        ("Newcastle, County Down", 54.21, -5.89),
        ("Lāna‘i", 20.83, -156.92),
        ("Kauaʻi", 22.05, -159.5),
        ("Hei&shy;del&shy;berg", 49.41, 8.69),
    ],
)
def test_a_place_as_its_people_write_it(where, lat, lon):
    home = f"<title>Juniper Trips | Guided tours in {where}</title><p>We are based in {where}."
    main = places(site(home=home))[0]
    assert km(main.lat, main.lon, lat, lon) < 30


@pytest.mark.parametrize(
    "text", ["PASEO DE 3 HORAS", "Paseo, DE NOCHE", "Sunset, Me and You", "Built in 500 B.C."]
)
def test_a_word_is_no_states_code(text):
    assert places(text) == []


@pytest.mark.parametrize(
    "text", ["", "\n \n", "Best Price. Book Now.", "A nice reading by the marina", "Island Safari"]
)
def test_no_place_where_none_is_named(text):
    assert places(text) == []


def test_neighbours_settle_a_namesake():
    found = places("Sail from St Petersburg to Clearwater and Sarasota")
    assert ("St. Petersburg", "US") in [(place.name, place.country) for place in found]
    assert {place.country for place in found} == {"US"}


def test_a_site_with_no_pages_has_no_place():
    assert places(Document([])) == []


def test_several_places_with_the_main_one_first():
    found = places(site(home="<title>Lofoten trips</title><p>Also in Lofoten: a week in Senja."))
    assert found[0].name == "Lofoten"
    assert found[0].level == "region"
    both = places("Cycling holidays in Tuscany and Provence")
    assert {place.name for place in both} == {"Tuscany", "Provence"}


def test_evidence_is_the_sentence_and_its_page():
    trips = "<p>Bring a hat. We paddle around Tofino every day. Lunch is included."
    (found,) = places(site(home="<p>Welcome aboard", trips=trips))
    sentence = "We paddle around Tofino every day."
    assert found.evidence == Evidence(sentence, "https://tours.example/trips")


def test_reviewers_and_small_print_do_not_outvote_the_tours():
    reviews = "".join(f"<p>Great!<p>- {name}, London" for name in ("Anna K.", "Tom", "Sue", "Raj"))
    terms = "<p>Registered in London. The courts of London decide. Write to London."
    found = places(site(home=f"<p>Hello<p>We hike in Madeira.{reviews}", terms=terms))
    assert [place.name for place in found] == ["Madeira"]


@pytest.mark.parametrize(
    ("url", "extra", "country"),
    [
        ("https://tours.example/", "", "ES"),
        ("https://tours.com.ni/", "<p>Call +505 8888 1234", "NI"),
        ("https://tours.example/", '<iframe src="/maps/embed?pb=!2d-85.956!3d11.930">', "NI"),
    ],
)
def test_context_settles_a_namesake(url, extra, country):
    assert places(site(url, home=f"<title>Granada by bike</title>{extra}"))[0].country == country


@pytest.mark.parametrize(
    ("contact", "country"),
    [
        ("<p>WhatsApp +94 77 123 4567", "LK"),
        ('<a href="https://wa.me/50688881234">Chat</a>', "CR"),
        ('<a href="mailto:hello@tours.example.is">Write</a>', "IS"),
        ("<p>Call (406) 555-0142", "US"),
    ],
)
def test_a_site_that_names_nothing_gets_its_contact_country_unsurely(contact, country):
    (found,) = places(site(home=f"<p>Private day trips{contact}"))
    assert (found.country, found.level) == (country, "country")
    assert found.confidence < 0.5


def test_an_agency_at_home_still_goes_to_famous_places_abroad():
    page = "<title>Trekking in Nepal</title><p>Call +49 89 1234567"
    assert places(site("https://reisen.example.de/", home=page))[0].country == "NP"


def test_many_destinations_together_outvote_the_office():
    lands = ("Peru", "Namibia", "Nepal", "Vietnam", "Iceland", "Jordan")
    trips = {land: f"<title>{land}</title><p>Two weeks in {land}" for land in lands}
    home = "<title>Wild Roads of Bristol</title><p>Visit us in Bristol or call +44 117 496 0000"
    assert places(site(home=home, **trips))[0].name in lands


def test_a_lone_foreign_place_in_the_firms_name_loses_to_several_at_home():
    home = """<title>Kyoto Tours</title><p>Call +51 984 000 000
        <h2>Lima</h2><h2>Cusco</h2><h2>Arequipa</h2>"""
    assert places(site(home=home))[0].country == "PE"


@pytest.mark.parametrize(
    ("home", "country"),
    [
        ("<p>Trout trips in Georgia<p>Call (706) 555-0100", "US"),
        ("<p>Swim with turtles from our catamaran<p>Call 246-555-0100", "BB"),
        ("<p>123 Street, New York, USA<p>Camel treks from Zagora", "MA"),
        ("<p>Visitas guiadas por la Judería de Córdoba, por 15 € cada una", "ES"),
    ],
)
def test_small_hints_settle_a_thin_site(home, country):
    assert places(site(home=home))[0].country == country


def test_a_further_place_is_no_namesake_of_one_near_the_main_place():
    page = "<title>Fly fishing in Montana</title><p>Trips from Bozeman.<p>We also hunt near Malta."
    assert {place.country for place in places(site(home=page * 2))} == {"US"}


def test_captions_place_a_site_of_pictures():
    assert places(site(home='<p>Welcome<img alt="Kayaks at Tofino">'))[0].name == "Tofino"


def schema(**fields):
    data = json.dumps({"@type": "TravelAgency", **fields})
    return site(home=f'<script type="application/ld+json">{data}</script><p>Boat trips')


def test_schema_org_data_places_a_site_that_names_nothing():
    geo = {"@type": "GeoCoordinates", "latitude": "60.39", "longitude": 5.32}
    assert places(schema(geo=geo))[0].name == "Bergen"
    office = {"@type": "PostalAddress", "addressLocality": "Berlin", "addressCountry": "DE"}
    assert places(schema(address=office, areaServed=[{"name": "Crete"}]))[0].name == "Crete"


@pytest.mark.parametrize("latitude", ["nan", "north", None, [1], 400, {}])
def test_a_broken_position_is_ignored(latitude):
    assert places(schema(geo={"@type": "Geo", "latitude": latitude, "longitude": 5})) == []


def test_more_evidence_gives_more_confidence():
    vague, clear = places("Meet at Granada"), places("Granada tours: the Alhambra and Albaicín")
    assert 0 < vague[0].confidence < clear[0].confidence <= 1


def test_an_unclear_site_is_read_further():
    filler = "".join(f"<p>Question {n} has a long and patient answer." for n in range(200))
    assert places(site(home=f"{filler}<p>We sail from Tofino.{filler}"))[0].name == "Tofino"


def test_a_huge_text_is_read_only_in_part():
    assert places("Bergen fjord tours. " * 10**6)[0].name == "Bergen"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=4) | st.sampled_from(["Nice", ", OR", "東京", "Сочи", "\n"])))
def test_any_text_gives_well_formed_tags(parts):
    text = " ".join(parts)
    found = places(text)
    assert all(0 < place.confidence <= 1 and place.evidence.sentence for place in found)
    tours = [TourWording((part, text, "", "", "")) for part in parts]
    assert len(PlaceTagger(gazetteer()).tag_tours(tours, found)) == len(parts)
