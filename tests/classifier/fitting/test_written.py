from classifier.fitting.lines import fit_weights, written_lines
from classifier.fitting.written.whole_sites import whole_sites
from classifier.line_models import TYPES, slots_of
from classifier.topics.types import built_in_types
from classifier.tours.likeness import page_key


def test_each_written_tour_has_known_types_and_a_page_that_a_crawl_reaches():
    sites, types = whole_sites(), {x.slug for x in built_in_types()}
    assert len(sites) > 100
    assert types == set(TYPES.answers)
    for site in sites:
        pages = {page_key(page.url) for page in site.document.pages}
        assert bool(site.tours) == site.is_operator, site.name
        for tour in site.tours:
            assert set(tour.types) <= types, (site.name, tour.name)
            assert not tour.url or page_key(tour.url) in pages, (site.name, tour.name)


def test_lines_are_divided_by_bars_or_line_breaks_and_count_once(tmp_path):
    (tmp_path / "en.toml").write_text('tour = """\nReef dive | Cave walk\nReef dive\n"""')
    assert written_lines(tmp_path, ["goods", "tour"]) == [("Reef dive", 1), ("Cave walk", 1)]


def test_weights_carry_over_to_words_with_the_same_parts():
    tour, goods = 0, 1
    places = "Alpen Berg Dorf Fluss Insel See Stadt Tal Wald Wein".split()
    lines = [(f"{x}wanderung", tour) for x in places] + [(f"{x}zimmer", goods) for x in places]
    weights = fit_weights(lines, 2)
    for line, sense in ("Nachtwanderung", tour), ("Doppelzimmer", goods):
        assert weights[slots_of([line])[0].ravel()].sum(axis=0).argmax() == sense
