from selectolax.lexbor import LexborHTMLParser

from catalog.models import ApiToken, Tour
from recommender.demo.bookings import load_invented_log
from recommender.models import Booking


def test_without_a_recommender_the_page_says_so(directory, client):
    assert "No suggestions yet" in client.get("/stay/?destination=Bergen").text
    assert "Where to stay in" not in client.get("/places/no/bergen/").text
    assert client.get("/api/v1/stays?destination=1").json()["stays"] == []


def test_five_stays_on_the_page_in_blocks_and_in_the_api(directory, client):
    def stays(path):
        page = LexborHTMLParser(client.get(path).content)
        assert not page.css(".stays") or "invented booking log" in page.text()
        return [x.text() for x in page.css(".stays h3")]

    load_invented_log([("Bergen", 60.39, 5.32), ("Siena", 43.32, 11.33)])
    [bergen] = client.get("/api/v1/destinations?q=berg").json()
    answer = client.get("/api/v1/stays", {"destination": bergen["key"]}).json()
    names = [stay["name"] for stay in answer["stays"]]
    assert names and all(stay["reason"] for stay in answer["stays"])
    assert stays("/stay/?destination=bergen") == stays("/places/no/voss/") == names
    assert stays(Tour.objects.get(name="River paddle").get_absolute_url()) == names
    assert stays("/places/jp/kyoto/") == []
    assert len(stays("/stay/?destination=Atlantis&children=2")) == 5
    assert stays("/stay/?destination=Bergn") == names
    assert "a night</b>" in client.get("/stay/?destination=Bergen").text
    for dates, message in {
        "check_in=2001-05-05": "5 May 2001 has passed",
        "check_out=9999-12-31": "With no check-in",
        "check_in=0001-01-01&check_out=0002-01-01": "365 nights",
        "check_in=soon": "not a date",
    }.items():
        assert message in client.get(f"/stay/?destination=Bergen&{dates}").text
    backwards = client.get("/stay/?destination=Bergen&check_in=2027-05-05&check_out=2027-05-01")
    assert "must be after check-in" in backwards.text

    asked = {"destination": bergen["key"], "user": Booking.objects.first().user_id}
    headers = {"Authorization": f"Bearer {ApiToken(name='Shop', scopes=['stays']).issue()}"}
    assert client.get("/api/v1/stays/personal", asked, headers=headers).json()["personalised"]
    assert not client.get("/api/v1/stays", asked).json()["personalised"]
