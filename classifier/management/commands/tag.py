from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from classifier.documents import Document
from classifier.taggers import active_tagger, tagger_for
from classifier.tags import Tags
from classifier.text_files import read_texts
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Tag texts without storing them. Prints one JSON object for each row."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="rows with id and text: JSON Lines, CSV or xlsx")
        parser.add_argument(
            "--model",
            type=int,
            metavar="VERSION",
            help="a stored version, not the active one; 0 is the built-in knowledge",
        )

    def handle(self, **options: Any) -> None:
        ids, texts = read_texts(options["file"])
        version = options["model"]
        tagger = active_tagger() if version is None else tagger_for(version or None)
        tags = (tagger.tag([Document.from_text(text)])[0] for text in texts)
        self.write_json_lines(map(_line, ids, tags))


def _line(key: object, tags: Tags) -> dict[str, Any]:
    return {
        "id": key,
        **_plain(tags.verdict),
        "types": [tag.slug for tag in tags.types],
        "type_details": [_plain(tag) for tag in tags.types],
        "places": [_plain(tag) for tag in tags.places],
    }


def _plain(tag: Any) -> dict[str, Any]:
    evidence = tag.evidence and tag.evidence.sentence
    return asdict(tag) | {"confidence": round(tag.confidence, 3), "evidence": evidence}
