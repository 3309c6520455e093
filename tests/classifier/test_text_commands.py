import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.classifier.labelled_texts import KINDS, json_lines

pytestmark = pytest.mark.django_db


def rows(*words):
    output = io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_tag_answers_every_row_with_its_id_unchanged(tmp_path):
    asked = [{"id": "007", "text": KINDS[0][3]}, {"id": 7, "text": KINDS[2][3]}, {"text": None}]
    kayaks, lawyers, empty = rows("tag", json_lines(tmp_path / "texts.jsonl", asked))
    assert [row["id"] for row in (kayaks, lawyers, empty)] == ["007", 7, 3]
    assert (kayaks["is_operator"], lawyers["is_operator"]) == (True, False)
    assert (kayaks["types"][0], kayaks["places"][0]["name"]) == ("water", "Bergen")
    assert "kayak" in kayaks["type_details"][0]["evidence"]
    assert (empty["types"], empty["places"]) == ([], [])


def test_cluster_reads_a_table_and_gives_each_row_its_clusters_words(tmp_path):
    path = tmp_path / "texts.csv"
    path.write_text("Id;Text\n" + "".join(f"0{n};{KINDS[n % 2][3]}\n" for n in range(6)))
    found = rows("cluster", path, "--clusters", 2)
    assert [row["id"] for row in found] == [f"0{n}" for n in range(6)]
    assert ["kayak" in row["terms"] for row in found] == [True, False] * 3
    assert {row["cluster"] for row in found} == {0, 1}


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        ('{"text": "a"}\n\n{"text": ', ["tag"], "texts, line 3: not JSON"),
        ('{"text": "a"}\n[1]', ["tag"], "line 2: not a JSON object"),
        ('{"id": 1, "text": 5}', ["cluster"], 'line 1: the row has no string named "text"'),
        ("name,words\na,b", ["tag"], "no header row names any of these columns: id, text"),
        ('{"text": "a"}', ["cluster", "--clusters", 0], "must be from 1 to 200"),
        ('{"text": "a"}', ["tag", "--model", 9], "no version 9"),
    ],
)
def test_bad_input_names_its_line_and_cause(tmp_path, content, words, message):
    (tmp_path / "texts").write_text(content)
    with pytest.raises(CommandError, match=message):
        rows(*words, tmp_path / "texts")
