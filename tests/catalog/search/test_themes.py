from tests.catalog.samples import tour


def themes(client, **asked):
    return {x["label"]: x for x in client.get("/api/v1/themes", asked).json()}


def test_themes_are_activities_and_real_phrases_in_one_language(operator, client, search, found):
    english = ["Half-day VIP dive", "Half-day VIP kayak", "Key dive", "Skip the line: the aquarium"]
    english += [f"Midnight Expedition {n}" for n in (1, 2, 3)]
    operator("Blue", [tour(name) for name in english])
    italian = ["Immersioni 3 giorni", "Canoa 2 notti", *(f"Dolce Riposo {n}" for n in (1, 2, 3))]
    operator("Blu", [tour(name) for name in italian], language="it")
    offered = themes(client)
    assert set(offered) == {"Diving", "Kayaking and canoeing", "Midnight Expedition"}
    for theme in offered.values():
        assert search(theme=theme["value"])["totals"]["tours"] == theme["count"]
    assert "Immersioni 3 giorni" in found(theme=offered["Diving"]["value"])


def test_no_theme_is_better_than_a_poor_one(operator, client):
    operator("Odd", [tour(f"{word} line {n} giorni") for n, word in enumerate("abcdefgh", 2)])
    assert themes(client) == {}
    assert not client.get("/themes/").text.strip()


def test_a_link_with_loose_words_finds_any_of_them(directory, found):
    assert set(found(theme="regatta tasting")) == {"Yacht regatta", "Wine tasting"}
