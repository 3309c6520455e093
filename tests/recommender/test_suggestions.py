from datetime import date

import pytest

from recommender import suggestions
from recommender.demo.bookings import load_invented_log
from recommender.ingest.descriptions import import_clusters, import_destinations
from recommender.models import Booking
from recommender.suggestions import Search, suggest, suggest_for_user
from tests.recommender.logs import HEADER, crowd, serve, town

pytestmark = pytest.mark.django_db


def clusters(answer):
    return [stay.cluster for stay in answer.stays]


def test_before_training_there_is_nothing():
    assert not suggestions.is_available()
    assert suggest("town") == suggest_for_user("u", "town") == suggestions.Answer()
    assert suggestions.find_destinations("town") == suggestions.popular_destinations() == []
    assert suggestions.nearest_destination(0, 0) is None


def test_five_named_clusters_with_reasons(write, django_assert_num_queries):
    serve(write(HEADER, *town()))
    import_clusters(write("hotel_cluster,name,hotels", "a,Harbour,Ada|Bo"))
    with django_assert_num_queries(2):
        first, second, *rest = suggest("town").stays
    reason = "Booked by at least 40 travellers to this destination"
    assert first == suggestions.SuggestedStay("a", "Harbour", ("Ada", "Bo"), reason, None, True)
    assert second.reason.startswith("Booked by at least 30 ")  # of 34
    assert (second.name, len(rest)) == ("Hotel group b", 3)
    for unknown in ("atlantis", "", "\0", "x" * 999):
        assert clusters(suggest(unknown)) == list("abcde")


def test_below_five_people_the_wider_area_answers(write):
    one_regular = ["regular,hut,coast,f"] * 30
    few, enough = crowd(4, "cove", "coast", "s"), crowd(5, "bay", "coast", "l")
    serve(write(HEADER, *town(), *one_regular, *few, *enough, "loner,bay,coast,p"))
    assert suggest("hut") == suggest("cove")
    assert clusters(suggest("cove")) == list("abcde")
    assert all("surrounding area" in stay.reason for stay in suggest("cove").stays)
    assert clusters(suggest("bay")) == list("labcd")
    assert [place.key for place in suggestions.popular_destinations()] == ["town", "bay"]
    assert suggestions.get_destination("cove") is None


def test_a_tiny_log_gives_nothing_away(write):
    serve(write(HEADER, *(f"u,{name},,{name}" for name in "gfedcbag")))
    assert suggest("g").stays == suggest("unknown").stays == ()
    assert suggestions.popular_destinations() == []


def test_fewer_than_five_are_not_filled_up(write):
    serve(write(HEADER, *crowd(5, "1", "", "a"), *crowd(4, "1", "", "b"), *crowd(2, "2", "", "c")))
    assert clusters(suggest("1")) == clusters(suggest("2")) == ["a"]


def test_rows_without_a_guest_are_bookings_with_a_higher_floor(write):
    serve(write(HEADER, *[",1,,a"] * 24, *[",1,,b"] * 49, *crowd(4, "1", "", "a")))
    [stay] = suggest("1").stays
    assert (stay.cluster, stay.reason) == ("b", "At least 25 bookings in this destination")


def test_one_guest_in_several_spellings_is_one_person(write):
    serve(write(HEADER, *(f"{x}@example.com,1,,a" for x in ("ana", "Ana", "ANA", "aNa", "anA"))))
    assert suggest("1").stays == ()


def test_clicks_are_not_called_bookings(write):
    rows = [*crowd(5, "1", "", "a"), *[",1,,b"] * 100, *[",1,,c"] * 99]
    serve(write(f"{HEADER},is_booking", *(f"{row},0" for row in rows)))
    assert {stay.reason for stay in suggest("1").stays} == {
        "Viewed by at least 5 travellers to this destination",
        "At least 100 views in this destination",
    }


def test_the_country_is_the_destinations_own_where_a_market_spans_two(write):
    rows = [f"{x},50" for x in crowd(20, "1", "9", "a")] + ["u,2,9,a,198"]
    rows += [f"{x},198" for x in crowd(5, "3", "8", "b")] + [
        f"{x},50" for x in crowd(50, "4", "7", "b")
    ]
    serve(write(f"{HEADER},hotel_country", *rows))
    assert suggest("2").stays[1].reason == "Booked by at least 5 travellers in this country"


def test_a_files_hotels_show_where_it_says_they_are(write):
    serve(write(HEADER, *crowd(5, "1", "", "a"), *crowd(5, "2", "", "a")))
    import_clusters(write("hotel_cluster,hotel,destination", "a,Ada,1", "a,Bo,2", "a,Cy,2"))
    assert [suggest(x).stays[0].hotels for x in "123"] == [("Ada",), ("Bo", "Cy"), ()]


def test_party_and_dates_change_the_answer(write):
    trips = {"romantic": "0,2014-07-03", "family": "2,2014-07-03", "flat": "0,2014-07-11"}
    rows = [f"{x}{n},town,,{x},2,2014-07-01,{trip}" for x, trip in trips.items() for n in range(40)]
    serve(write(f"{HEADER},srch_adults_cnt,srch_ci,srch_children_cnt,srch_co", *rows))
    arrival, soon, late = date(2030, 7, 1), date(2030, 7, 2), date(2030, 7, 15)
    searches = [Search(arrival, soon), Search(arrival, soon, 1, 1), Search(arrival, late)]
    assert [clusters(suggest("town", search))[0] for search in searches] == list(trips)


def test_a_users_history_counts_only_in_the_personalised_answer(write):
    loyal = [f"u{n},town,coast,{'abcdef'[n % 6]}" for _ in range(4) for n in range(30)]
    serve(write(HEADER, *town(), *loyal))
    answer = suggest_for_user("u5", "town")
    assert answer.personalised
    assert (answer.stays[0].cluster, answer.stays[0].reason) == (
        "f",
        "You booked this in the area before",
    )
    assert "f" not in clusters(suggest("town"))
    assert suggest_for_user("stranger", "town") == suggest("town")
    assert len(suggest_for_user("u5", "atlantis", Search(date.max, date.min, 10**9)).stays) == 5


def test_finding_destinations(write):
    serve(write(HEADER, *town()))
    rows = [
        "1,Old Málaga,,",
        "2,Málaga,36.7,-4.4",
        "3,Taveuni,-16.8,179.9",
        "4,Lakeba,-18.2,-178.8",
    ]
    import_destinations(write("srch_destination_id,name,latitude,longitude", *rows))
    assert [place.name for place in suggestions.find_destinations(" MALA")] == [
        "Málaga",
        "Old Málaga",
    ]
    assert [place.name for place in suggestions.find_destinations("town")] == ["town"]
    assert suggestions.find_destinations("%") == suggestions.find_destinations("\0") == []
    assert suggestions.nearest_destination(-16.9, -179.9).name == "Taveuni"
    assert suggestions.nearest_destination(36.7, 20) is None


def test_the_demo_is_marked_and_gives_way_to_real_bookings(write):
    for _ in range(2):
        load_invented_log([("Bergen", 60.4, 5.3), ("Cusco", -13.5, -72)])
    assert Booking.objects.count() == 400
    answer = suggest(suggestions.nearest_destination(60, 5).key)
    assert answer.invented
    assert answer.stays[0].hotels and answer.stays[0].typical_price
    serve(write(HEADER, *town()))
    assert not suggest("town").invented
    assert clusters(suggest("atlantis")) == list("abcde")
    assert suggestions.find_destinations("Bergen") == []
