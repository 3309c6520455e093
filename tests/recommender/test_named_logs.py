"""Logs with names for their towns and hotels."""

import csv
from collections import defaultdict

import pytest

from recommender import suggestions
from recommender.demo.invented_agency import InventedAgency
from recommender.ingest.descriptions import import_destinations
from recommender.ingest.imports import import_bookings
from recommender.ingest.layout import FileOptions
from recommender.serve.jobs import train_recommender, undo_import
from recommender.suggestions import find_destinations, get_destination, suggest, suggest_for_user
from tests.recommender.logs import command, ignore, serve

pytestmark = pytest.mark.django_db
HEADER = "Guest,City,Hotel"
PORTUGAL = ["Lisbon", "Porto", "Faro", "Braga", "Coimbra", "Évora", "Lagos"]


def guests(count, *cells):
    return [",".join([f"{cells[0]} {cells[1]} {n}", *cells]) for n in range(count)]


def names(answer):
    return [stay.name for stay in answer.stays]


def position(text):
    found = get_destination(text)
    return found.latitude and (round(found.latitude), round(found.longitude))


def test_a_name_is_found_however_it_is_written(write):
    spellings = {"Lisbon": 21, "LISBON": 1, "Lisboa": 2, "Lisbn": 2, "Porto": 5, "Porto Santo": 5}
    serve(write(HEADER, *(x for town, n in spellings.items() for x in guests(n, town, "Avenida"))))
    for text in ("lisbon", "Lisbn", "Lisboa", "Lisbon, Portugal", "lisbon portugal", "Lissabon"):
        assert find_destinations(text)[0].name == "Lisbon"
        assert suggest(text).stays[0].reason.startswith("Booked by at least 25 ")
    assert [x.name for x in find_destinations("porto")] == ["Porto", "Porto Santo"]
    assert get_destination("Lisbon, Ohio") is get_destination("Porta Westfalica") is None
    assert suggestions.nearest_destination(38.8, -9.4).name == "Lisbon"
    searches = write("id,city", "1,Lisboa", "2,Lissabon", "3,Madrid")
    assert command("recommend", searches)[1:] == [
        '1,"Avenida,_Lisbon"',
        '2,"Avenida,_Lisbon"',
        "3,",
    ]


def test_an_ambiguous_name_is_placed_only_by_its_company(write):
    serve(
        write(HEADER, *(x for town in [*PORTUGAL, "Springfield"] for x in guests(5, town, "Ada")))
    )
    assert (position("Lagos"), position("Springfield")) == ((37, -9), None)
    import_destinations(write("city,lat,lon", "Springfield,39.8,-89.6", "Porto,10,10"))
    assert (position("Springfield"), position("Porto")) == ((40, -90), (10, 10))
    assert suggestions.nearest_destination(41.15, -8.6).name == "Braga"


def test_a_file_may_spell_a_destination_otherwise(write):
    serve(write(HEADER, *guests(5, "SPRINGFIELD", "Ada"), *guests(5, "Porto", "Bo")))
    import_destinations(write("city,lat,lon", "Springfield,39.8,-89.6"))
    assert names(suggest(suggestions.nearest_destination(40, -90).key)) == ["Ada"]
    train_recommender(ignore)
    assert [x.key for x in find_destinations("spring")] == ["Springfield"]
    assert names(suggest("Springfield")) == ["Ada"]


def test_a_country_column_tells_namesakes_apart(write):
    rows = [("Valencia", "Ada", "Spain"), ("Valencia", "Bo", "VE"), ("Valencia", "Cy", "ES")]
    serve(write(f"{HEADER},Hotel country", *(x for row in rows for x in guests(5, *row))))
    assert sorted(names(suggest("Valencia, Spain"))) == ["Ada", "Cy"]
    assert names(suggest("Valencia, Venezuela")) == ["Bo"]


def test_an_id_that_a_file_names_is_placed_too(write):
    import_destinations(write("id,name", "8250,Bergen"))
    serve(write(HEADER, *guests(5, "8250", "Ada")))
    assert suggestions.nearest_destination(60.4, 5.3).key == "8250"


@pytest.mark.parametrize("mapping", [{}, {"hotel_cluster": ["hotel"]}])
def test_a_hotel_is_suggested_only_where_it_is(write, mapping):
    rows = [*guests(30, "Lisbon", "Hotel Avenida"), *guests(5, "Porto", "Casa Ribeira")]
    rows += [*guests(2, "Porto", "Quiet Inn"), *guests(2, "Tavira", "Sol")]
    import_bookings(write(HEADER, *rows), FileOptions(mapping))
    train_recommender(ignore)
    assert [names(suggest(x)) for x in ("Lisbon", "Porto", "Tavira", "Atlantis")] == [
        ["Hotel Avenida"],
        ["Casa Ribeira"],
        [],
        [],
    ]
    assert find_destinations("Tavira") == []
    personal = suggest_for_user("Lisbon Hotel Avenida 1", "porto")
    assert names(personal) == ["Casa Ribeira", "Quiet Inn"]
    assert command("recommend", write("id,city", "1,Porto"))[1] == "1,Casa_Ribeira Quiet_Inn"


def test_hotels_ids_that_were_mapped_to_clusters_keep_to_their_towns(write):
    towns = {"Lisbon": ["101", "102"], "Porto": ["201", "202"], "Faro": ["301"]}
    rows = [x for town, ids in towns.items() for key in ids for x in guests(6, town, key)]
    import_bookings(write(HEADER, *rows), FileOptions({"hotel_cluster": ["hotel"]}))
    train_recommender(ignore)
    for town, ids in towns.items():
        assert sorted(name.split()[-1] for name in names(suggest(town))) == ids
    assert names(suggest("Atlantis")) == []
    assert command("recommend", write("id,city", "1,Faro"))[1] == "1,301"


def test_hotels_form_named_kinds_with_local_hotels_and_a_price(tmp_path):
    path = InventedAgency(700, [(town, None, None) for town in PORTUGAL]).write(tmp_path / "a.csv")
    key = serve(path)
    booked, facts = defaultdict(set), {}
    for row in csv.DictReader(path.open()):
        booked[row["City"], row["Hotel"]].add(row["Customer ID"])
        facts[row["Hotel"]] = row
    assert len(suggest("Lisbon").stays) == 5
    for town in PORTUGAL:
        for stay in suggest(town).stays:
            assert all(len(booked[town, hotel]) >= 5 for hotel in stay.hotels)
            assert stay.name.split()[0] in ("Budget", "Mid-range", "Upscale", "Luxury")
            low, high = stay.name.split()[1][0], stay.name.split()[1].removesuffix("-star")[-1]
            assert all(low <= facts[hotel]["Stars"] <= high for hotel in stay.hotels)
            assert (stay.typical_price.currency, stay.typical_price.per) == ("EUR", "night")
            assert (stay.typical_price.amount < 130) >= stay.name.startswith("Budget")
    assert all(not (x.hotels or x.typical_price) for x in suggest("Atlantis").stays)
    undo_import(ignore, key)
    assert find_destinations("Lisbon") == []


def test_a_price_that_few_paid_is_not_shown(write):
    rows = [*guests(5, "Porto", "Ada", "104"), *guests(4, "Porto", "Bo", "90"), "x,Porto,Bo,"]
    serve(write(f"{HEADER},Total", *rows))
    assert {stay.name: stay.typical_price for stay in suggest("Porto").stays} == {
        "Ada": suggestions.TypicalPrice(100, "", "booking"),
        "Bo": None,
    }
