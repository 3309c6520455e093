import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from classifier.methods.corpus import PLACES, TYPES
from classifier.methods.registry import Background
from classifier.paper import classifiers, grid
from classifier.paper.bag_of_words import (
    Thresholds,
    choose_terms,
    hashed_counts,
    weighted_terms,
    with_terms,
)
from classifier.taggers import gazetteer
from classifier.tags import PlaceTag
from tests.classifier.labelled_texts import BERGEN, CUSCO, corpus_of, labelled_texts


def is_kept(word, texts, classes, thresholds):
    terms = choose_terms(hashed_counts(texts), classes, thresholds)
    return hashed_counts([word]).indices[0] in terms


def noisy_data():
    chance = np.random.default_rng(0)
    words = ["kayak", "trail", "wine", "fjord", "summit", "cellar", "lunch", "sunset"]
    texts = [" ".join(chance.choice(words, 6)) for _ in range(60)]
    classes = [(str(name),) for name in chance.choice(["a", "b", "c"], 60)]
    return classifiers.Counted(hashed_counts(texts), classes, np.ones(60))


def test_terms_are_stems_and_weighted_bigrams_without_numbers_or_stop_words():
    terms = dict(weighted_terms("The 12 cruises, and we cruised rivers!"))
    assert terms == {"cruis": 2, "river": 1, "cruis cruis": 2.0, "cruis river": 2.0}


def test_the_thresholds_drop_rare_and_bland_terms():
    texts = ["tour kayak"] * 4 + ["tour golf"] * 2 + ["tour wine"] * 4
    kept = [x for x in ("tour", "kayak", "golf") if is_kept(x, texts, "a" * 10, Thresholds(3))]
    assert kept == ["kayak"]


def test_a_small_class_keeps_its_terms_through_the_boost():
    texts = ["kayak"] * 8 + ["golf"] * 2
    assert is_kept("golf", texts, "a" * 8 + "b" * 2, Thresholds(8))
    assert not is_kept("golf", texts, "a" * 8 + "b" * 2, Thresholds(9))


def test_stored_naive_bayes_gives_the_odds_of_scikit_learn():
    data = noisy_data()
    learned = classifiers.train(classifiers.one_against_all_bayes, data, Thresholds())
    counts = with_terms(data.counts, learned["terms"])
    model = MultinomialNB().fit(counts, [classes == ("b",) for classes in data.classes])
    expected = np.diff(model.predict_log_proba(counts))[:, 0]
    assert classifiers.log_odds(learned, data.counts)[:, 1] == pytest.approx(expected, abs=1e-4)


def test_a_stored_tree_decides_as_scikit_learn_does():
    data = noisy_data()
    training = data.rows(list(range(40)))
    learned = classifiers.train(classifiers.decision_tree, training, Thresholds())
    counts = with_terms(data.counts, learned["terms"])
    model = DecisionTreeClassifier(random_state=0).fit(counts[:40], np.ravel(training.classes))
    given = learned["classes"][classifiers.log_odds(learned, data.counts).argmax(axis=1)]
    assert given.tolist() == model.predict(counts).tolist()


def test_the_grid_ranks_cells_by_kl_divergence_and_counts_a_site_in_each_of_its_cells():
    kinds = [
        (True, (), (BERGEN, CUSCO), "kayak kayak glacier"),
        (True, (), (CUSCO,), "llama ruins ruins Cusco"),
        (True, (), (PlaceTag("", "KE", -1.3, 36.8),), "lion lion lion zebra"),
    ]
    examples = corpus_of(labelled_texts(6, kinds)).examples([PLACES])
    learned = grid.train(Background((), gazetteer()), examples)
    assert learned["centres"].tolist() == [[60.5, 5.5], [-13.5, -71.5], [-1.5, 36.5]]

    stems = learned["stems"].tolist()
    counts = np.zeros((3, len(stems)))
    for stem, (start, end) in enumerate(
        zip(learned["starts"], learned["starts"][1:], strict=False)
    ):
        counts[learned["cells"][start:end], stem] = learned["counts"][start:end]
    assert counts[:, stems.index("kayak")].tolist() == [4, 4, 0]
    own = np.array([{"kayak": 2, "cusco": 1}.get(stem, 0) for stem in stems])
    divergences = [entropy(own, cell + 1) for cell in counts]
    [scores] = grid.log_likelihoods(learned, ["kayak kayaks in Cusco"])
    assert -entropy(own) - scores / 3 == pytest.approx(divergences, abs=1e-5)


@pytest.mark.parametrize(
    ("lat", "lon", "cell"), [(90, 180, (89.5, -179.5)), (-0.1, -0.1, (-0.5, -0.5))]
)
def test_cells_at_the_edges_of_the_map(lat, lon, cell):
    assert grid.cell_of(PlaceTag("", None, lat, lon)) == cell


def test_a_type_that_every_label_has_is_still_learned():
    kinds = [(None, ("water",), (), "kayak paddle"), (None, ("air", "water"), (), "balloon basket")]
    data = classifiers.counted(corpus_of(labelled_texts(8, kinds)).examples([TYPES]))
    learned = classifiers.train(classifiers.one_against_all_bayes, data, Thresholds())
    odds = classifiers.log_odds(learned, hashed_counts(["kayak", "balloon"]))
    assert learned["classes"][odds.argmax(axis=1)].tolist() == ["water", "air"]
