import json

import pytest

from classifier.text_files import read_texts
from travelsite.core.errors import InputError

ROWS = [{"id": 1, "text": "Kayaks"}, {"id": 2, "text": "Bikes\u2028]"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2, ensure_ascii=False),
        "\r\n".join(map(json.dumps, ROWS)),
        "\n\n".join(json.dumps(row, indent=1) for row in ROWS),
        '[Draft]\nid,text\n1,Kayaks\n2,"Bikes\n]"',
    ],
)
def test_the_same_rows_in_any_layout(tmp_path, text):
    (path := tmp_path / "texts").write_text(text)
    ids, texts = read_texts(path)
    assert (list(map(int, ids)), texts) == ([1, 2], ["Kayaks", "Bikes\n]"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"text": "a"},\n{"text": a}\n]', "line 3: not JSON"),
        ('[\n{"text": "a"},\n"b"\n]', "line 3: not a JSON object"),
        ('[\n{"text": "a"},\n', "the array does not end"),
    ],
)
def test_broken_json_names_the_line(tmp_path, text, message):
    (path := tmp_path / "texts").write_text(text)
    with pytest.raises(InputError, match=message):
        read_texts(path)
