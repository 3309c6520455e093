import numpy as np
import pytest

from classifier.senses import SENSES, senses_of


@pytest.mark.parametrize(
    ("line", "senses"),
    [
        ("Guided glacier walk at sunrise", ("tour",)),
        ("Geführte Kanutour auf der Havel", ("tour",)),
        ("満天の星空ナイトツアー", ("tour",)),
        ("Double room with balcony", ("goods",)),
        ("Alquiler de bicicletas eléctricas", ("goods",)),
        ("10 things to know before you visit Peru", ("article",)),
        ("Cookie policy", ("site",)),
        ("Children under 12", ("fare",)),
    ],
)
def test_a_line_reads_like_what_it_is(line, senses):
    assert SENSES[senses_of([line]).argmax()] in senses


def test_a_line_is_read_alone_whatever_it_holds():
    lines = ["", "Reef dive", "two\nlines", "\0", "x" * 5000, "🛶"]
    together = senses_of(lines)
    assert np.allclose(together.sum(axis=1), 1)
    assert np.allclose(together, np.vstack([senses_of([line]) for line in lines]))


def test_case_accents_and_numbers_change_nothing():
    first, second = senses_of(["Excursión de 3 días", "EXCURSION  DE 12 DIAS"])
    assert np.allclose(first, second)
