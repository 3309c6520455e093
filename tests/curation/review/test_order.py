from curation.review.order import candidate, most_informative, site_doubt

KAYAK = "Guided kayak trips among quiet islands"


def test_doubt_grows_with_every_kind_of_uncertainty():
    sure = site_doubt(True, 0.99, [0.95], [0.95])
    assert site_doubt(True, 0.6, [0.95], [0.95]) > sure
    assert site_doubt(True, 0.99, [0.5], [0.95]) > sure
    assert site_doubt(True, 0.99, [0.95, 0.9], [0.95]) > sure
    assert site_doubt(True, 0.99, [0.95], []) > sure


def test_the_tags_of_a_clear_non_operator_hardly_matter():
    assert site_doubt(False, 0.99, [], []) < site_doubt(True, 0.99, [0.95], [0.95])


def test_sites_alike_are_spread_out():
    first, twin = (candidate(n, 0.9, True, ["water"], KAYAK) for n in (1, 2))
    other = candidate(3, 0.6, True, ["golf"], "Tee times and lodging")
    assert most_informative([first, twin, other], [], 3) == [first, other, twin]
    assert most_informative([twin, other], [first], 1) == [other]
