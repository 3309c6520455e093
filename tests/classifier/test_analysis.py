"""A label reaches all that is derived from the prediction."""

import pytest

from classifier.analysis import Known, analyse
from classifier.methods.model import Model
from classifier.methods.registry import Background
from classifier.topics.default import built_in_types
from tests.classifier.places.support import gazetteer, site


@pytest.fixture(scope="module")
def model():
    return Model(Background(tuple(built_in_types()), gazetteer()), {})


def operator(where="", names=("Sunset kayak tour", "Island kayak tour", "Family kayak tour")):
    cards = "".join(
        f"<div class=tour><h3>{name}</h3><p>3 hours, from ${60 + n} per person</p>"
        "<a href=/book>Book now</a></div>"
        for n, name in enumerate(names)
    )
    welcome = f"<p>Our guides lead small groups {where} every day. Book your tour online.</p>"
    home = f"<title>Juniper Trips</title><h1>Juniper Trips</h1>{welcome}<h2>Our tours</h2>{cards}"
    return site(home=home + '<a href="mailto:hello@juniper.example">Write</a>')


def labelled(*queries):
    return Known(places=tuple(gazetteer().search(query, 1)[0] for query in queries))


def test_an_operator_gets_tagged_tours_a_profile_and_contacts(model):
    analysis = analyse(operator("in Tofino"), model)
    assert analysis.tags.verdict.is_operator
    assert analysis.profile.name == "Juniper Trips"
    assert analysis.contacts.emails == ["hello@juniper.example"]
    found = {(x.types[0].slug, x.place.name, x.currency) for x in analysis.tours}
    assert found == {("water", "Tofino", "CAD")}


@pytest.mark.parametrize("where", ["", "in Sydney, Nova Scotia", "in Seattle"])
def test_a_labelled_place_gives_the_currency_and_the_tours_places(model, where):
    analysis = analyse(operator(where), model, labelled("Sydney"))
    assert {(x.currency, x.place.country) for x in analysis.tours} == {("AUD", "AU")}
    assert all(tag.country != "AU" for tag in analysis.tags.places)  # the tags stay the model's


def test_a_tour_does_not_stay_in_a_place_that_the_label_rules_out(model):
    document = operator("in Portland", ("Portland kayak tour", "Portland bike tour", "Food tour"))
    tours = analyse(document, model, labelled("Portland, ME")).tours
    assert [round(tour.place.lon) for tour in tours] == [-70] * 3


def test_a_labelled_type_reaches_tours_that_name_none(model):
    document = operator(names=("Morning trip", "Sunset trip", "Family trip"))
    tours = analyse(document, model, Known(True, ("fishing",))).tours
    assert {tour.types[0].slug for tour in tours} == {"fishing"}


def test_tours_are_sought_on_a_sure_non_operator_only_if_its_label_asks(model):
    firm = site(home="<title>Berg Legal | Law firm</title><p>Our attorneys give legal advice.")
    assert analyse(firm, model).tours is None
    assert analyse(firm, model, Known(is_operator=True)).tours is not None


def test_a_site_gets_no_place_rather_than_a_wild_guess(model):
    assert analyse(operator("with Mr Nelson"), model).tags.places == []
