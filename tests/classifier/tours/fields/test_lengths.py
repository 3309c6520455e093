import pytest

from classifier.tours.fields.lengths import DAY, find_lengths, iso_minutes


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("half day", 240),
        ("1/2 day", 240),
        ("Full-day", 480),
        ("1 day", 480),
        ("this 10-day tour", 10 * DAY),
        ("Three-Day Lake Safari", 3 * DAY),
        ("3 días / 2 noches", 3 * DAY),
        ("06 Nights & 07 Days", 7 * DAY),
        ("2 nights", 3 * DAY),
        ("7\nDays", 7 * DAY),
        ("4D/3N", 4 * DAY),
        ("3H2M", 3 * DAY),
        ("2泊3日", 3 * DAY),
        ("2박 3일", 3 * DAY),
        ("九寨沟三日游", 3 * DAY),
        ("2 недели", 14 * DAY),
        ("Duration:5 days", 5 * DAY),
        ("2h30", 150),
        ("4h 45min", 285),
        ("2h 25 €", 120),
        ("1,5 Stunden", 90),
        ("2½ hours", 150),
        ("1¼ hours", 75),
        ("2 3/4 hours", 165),
        ("2 horas y media", 150),
        ("1 hora y 45 minutos", 105),
        ("3 ore e 30 minuti", 210),
        ("two and a half hours", 150),
        ("an hour and a half", 90),
        ("one hour", 60),
        ("1:30 h", 90),
        ("03:00 hours", 180),
        ("所要時間：3時間半", 210),
        ("約２時間３０分", 150),
        ("3-4 hours", 180),
        ("2h-3h", 120),
        ("45 minutes - 1 hour", 45),
        ("90 min to 2 hours", 90),
        ("08:30 AM – 06:00 PM", 570),
        ("zweieinhalb Stunden", 150),
        ("un'ora e mezza", 90),
        ("two to three hours", 120),
        ("forty-five minutes", 45),
        ("2, 4 or 6 hours", 120),
        ("2 hrs 30", 150),
        ("Duration: 02:30:00", 150),
        ("Duration (hours): 4", 240),
        ("8pm - 1am", 300),
        ("9 to 1pm", 240),
        ("9h - 17h30", 510),
    ],
)
def test_a_length(text, minutes):
    assert [length.minutes for length in find_lengths(text)] == [minutes]


@pytest.mark.parametrize(
    "text",
    [
        "Day 2",
        "Start time: 9:30",
        "5月3日",
        "3日目",
        "第三天",
        "Big 5 Safari",
        "24/7",
        "4000 m",
        "$25 day pass",
    ],
)
def test_no_length(text):
    assert find_lengths(text) == []


def test_offsets_hold_after_letters_that_fold_to_two():
    text = "Straße, Œuvre: 2 Stunden."
    [length] = find_lengths(text)
    assert text[length.start : length.end] == "2 Stunden"


@pytest.mark.parametrize(
    ("code", "minutes"),
    [
        ("PT2H30M", 150),
        ("PT9000S", 150),
        ("PT1,5H", 90),
        ("P0Y0M0DT3H0M0.000S", 180),
        ("P0000-00-00T02:30:00", 150),
        ("P1D", 480),
        ("P0.5D", 240),
        ("P1DT12H", 2160),
        ("P2W", 14 * DAY),
        ("P1M", 30 * DAY),
        ("3 hours", 180),
        ("P", None),
        ("P9Y", None),
    ],
)
def test_iso_durations(code, minutes):
    assert iso_minutes(code) == minutes


@pytest.mark.parametrize(("text", "minutes"), [("$69 FULL DAY", 480), ("3 full days", 3 * DAY)])
def test_a_number_counts_full_days_only_in_the_plural(text, minutes):
    assert [length.minutes for length in find_lengths(text)] == [minutes]
