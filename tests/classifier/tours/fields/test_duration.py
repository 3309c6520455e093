import pytest

from classifier.tours.fields.lengths import DAY
from tests.classifier.tours.fields.pages import TEXT, on_card, on_own_page


@pytest.mark.parametrize(
    ("body", "minutes"),
    [
        ("<p>3 hours</p>", 180),
        ("<p>Duration: 20 minutes</p>", 20),
        ("<p>所要時間：2時間</p>", 120),
        ("<p>3H2M</p>", 3 * DAY),
        ("<p>08:30 AM – 06:00 PM</p>", 570),
        ("<p>Full day</p><p>7 hours</p>", 420),
        (
            "<p>See the whole coast and all of its islands on this 10-day tour by boat.</p>",
            10 * DAY,
        ),
        ("<p>Tous les jours à 14h30</p><p>2h de navigation</p>", 120),
        ("<p>Rendez-vous 10h</p><p>3h de balade</p>", 180),
        ("<p>Lunes a sábado, 11 h</p><p>2 horas</p>", 120),
        ("<p>Todos los días a las 18 horas</p><p>3 horas</p>", 180),
        ("<p>14h30</p>", None),
        ("<p>09:00 hrs</p>", None),
        ("<p>Cancel up to 48 hours before</p>", None),
        ("<p>Photos online for 30 days</p>", None),
        ("<p>Parking for 8 hours</p>", None),
        ("<p>Fotos disponibles durante 7 días</p>", None),
        ("<p>Gear storage for 2 days</p><p>4 hours</p>", 240),
        ("<p>With photos: 5 hours</p>", 300),
        ("<p>Dinner cruise: 2 hours</p>", 120),
        ("<p>5 hours, lunch included</p>", 300),
        ("<p>Open Monday to Friday, 9:00 - 17:00</p>", None),
        ("<p>We stop for one hour at the lighthouse, and then go on to the village.</p>", None),
    ],
)
@pytest.mark.parametrize("read", [on_card, on_own_page])
def test_the_duration_among_other_times(read, body, minutes):
    assert read(body).duration_minutes == minutes


def test_a_name_gives_the_duration_unless_the_card_is_more_exact():
    assert on_card("", name="Three-Day Lake Safari").duration_minutes == 3 * DAY
    assert on_card("<p>Duration: 7 hours</p>", name="Catamaran Day Cruise").duration_minutes == 420


def test_goods_that_a_tour_is_named_for_may_give_its_duration():
    assert on_card("<p>Beer tasting: 2 hours</p>", name="Old Town Beer").duration_minutes == 120


def test_a_meal_that_comes_with_a_tour_is_no_leg_of_it():
    assert on_card("<p>With lunch: 5 hours</p>").duration_minutes == 300


def test_an_itinerarys_days_are_counted():
    days = (f"<h3>{x}</h3><p>{TEXT} Walk 5 hours.</p>" for x in ("Day 1", "Day 2", "Day 3-4: Home"))
    tour = on_own_page("".join(days))
    assert tour.duration_minutes == 4 * DAY
    assert tour.support["duration_minutes"].evidence.sentence == "Day 3-4: Home"
