"""What needs a token: submitting sites and tagging text."""

from dataclasses import asdict

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from catalog.api.tokens import Scope, Token
from catalog.feeds import schemas
from classifier.documents import Document
from classifier.taggers import active_tagger
from classifier.tour_types import TourTypes
from crawler.sites import add_sites
from crawler.urls.typed import read_address

router = Router(tags=["Submit and tag"])


class Submission(BaseModel):
    urls: list[str] = Field(min_length=1, max_length=1000)


class Refusal(BaseModel):
    url: str
    cause: str


class Receipt(BaseModel):
    accepted: int = Field(description="Different sites, new or not.")
    new: int
    refused: list[Refusal]


class Text(BaseModel):
    text: str = Field(min_length=1, max_length=100_000)


class Tagged(BaseModel):
    is_operator: bool
    confidence: float
    evidence: schemas.Evidence | None
    types: list[schemas.TypeTag]
    places: list[schemas.PlaceTag]


@router.post("/sites", response={202: Receipt}, auth=Token(Scope.SUBMIT), summary="Submit sites")
def submit_sites(request: HttpRequest, body: Submission) -> Status[Receipt]:
    """They are crawled and tagged in the background, and published if they are operators. Its
    scope is `submit`."""
    urls, refused = [], []
    for given in body.urls:
        try:
            urls.append(read_address(given))
        except ValueError as error:
            refused.append(Refusal(url=given[:200], cause=str(error)))
    added = add_sites(urls)
    return Status(202, Receipt(accepted=len(added.ids), new=added.new, refused=refused))


@router.post("/tag", response=Tagged, auth=Token(Scope.TAG), summary="Tag a text")
def tag_text(request: HttpRequest, body: Text) -> Tagged:
    """Says whether an operator wrote it, and of which types and places. Nothing is stored. Its
    scope is `tag`."""
    [tags] = active_tagger().tag([Document.from_text(body.text)])
    names = {kind.slug: kind.name for kind in TourTypes().definitions}
    return Tagged(
        **asdict(tags.verdict),
        types=[schemas.TypeTag(**asdict(x), name=names.get(x.slug, x.slug)) for x in tags.types],
        places=[schemas.PlaceTag(**asdict(tag)) for tag in tags.places],
    )
