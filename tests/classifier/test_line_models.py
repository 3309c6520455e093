import numpy as np
import pytest

from classifier.line_models import SENSES, TYPES


@pytest.mark.parametrize(
    ("model", "line", "answer"),
    [
        (SENSES, "Guided glacier walk at sunrise", "tour"),
        (SENSES, "Geführte Kanutour auf der Havel", "tour"),
        (SENSES, "満天の星空ナイトツアー", "tour"),
        (SENSES, "Double room with balcony", "goods"),
        (SENSES, "Alquiler de bicicletas eléctricas", "goods"),
        (SENSES, "10 things to know before you visit Peru", "article"),
        (SENSES, "Cookie policy", "site"),
        (SENSES, "Children under 12", "fare"),
        (TYPES, "The old fort and the mosque ruins", "cultural"),
        (TYPES, "Cumbre del volcán con campamento", "hiking"),
    ],
)
def test_a_line_reads_like_what_it_is(model, line, answer):
    assert model.answers[model.chances([line]).argmax()] == answer


def test_a_line_is_read_alone_whatever_it_holds():
    lines = ["", "Reef dive", "two\nlines", "\0", "x" * 5000, "🛶"]
    together = SENSES.chances(lines)
    assert np.allclose(together.sum(axis=1), 1)
    assert np.allclose(together, np.vstack([SENSES.chances([line]) for line in lines]))


def test_case_accents_and_numbers_change_nothing():
    first, second = SENSES.chances(["Excursión de 3 días", "EXCURSION  DE 12 DIAS"])
    assert np.allclose(first, second)
