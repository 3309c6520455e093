"""Search, themes and the map, and the pages for types and places."""

from dataclasses import asdict
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from catalog.api.cursors import Paging, make_cursor, read_cursor
from catalog.api.listings import records
from catalog.api.stays import nearest_stays
from catalog.entries import entries
from catalog.feeds import schemas
from catalog.models import Place
from catalog.search import markers, overview
from catalog.search.criteria import Criteria
from catalog.search.facets import facets, type_counts
from catalog.search.map_view import MapView
from catalog.search.query import ActivityWish, WordWish
from catalog.search.results import Search
from catalog.search.selection import Relaxed
from catalog.search.terms import words_of
from catalog.search.themes import themes
from classifier.tour_types import TourTypes
from travelsite.core.text import fold_words

router = Router()
_SEARCH, _BROWSE = ["Search"], ["Types and places"]


class Viewport(BaseModel):
    west: float = Field(-180, ge=-3600, le=3600, description="May lie past the date line.")
    south: float = Field(-90, ge=-90, le=90)
    east: float = Field(180, ge=-3600, le=3600)
    north: float = Field(90, ge=-90, le=90)
    zoom: float = Field(2, ge=0, le=19, description="As for 256-pixel tiles.")


class Area(BaseModel):
    name: str
    country: str
    level: str = Field(description="sight, town, region, country, or wide for a continent or a sea")


class Wish(BaseModel):
    kind: str = Field(description="place, activity, length, budget or word")
    label: str = Field(description="How it was understood, in English.")
    typed: str
    relaxed: Relaxed | None = Field(description="Null if the results meet it in full.")


class Understood(BaseModel):
    wishes: list[Wish]
    words: list[str] = Field(description="Those that are neither the place nor small words.")
    place: Area | None
    corrected: dict[str, str] = Field(description="Misspelt words, and what was searched instead.")
    broadened: dict[str, str] = Field(description="Words that no tour has, and the type taken.")


class Results(BaseModel):
    kind: Literal["tours", "operators"]
    totals: dict[str, int]
    understood: Understood
    facets: dict[str, list[schemas.Choice]] = Field(description="By the name of the parameter.")
    results: list[schemas.Tour | schemas.Operator]
    close_matches: list[int] = Field(description="Ids of the last results, added as few fit fully.")
    next_cursor: str | None


@router.get("/search", response=Results, url_name="search", tags=_SEARCH, summary="Search")
def search(request: HttpRequest, criteria: Query[Criteria], paging: Query[Paging]) -> Results:
    """Tours or operators, with the counts for every filter."""
    found = Search(criteria, TourTypes())
    keys, next_cursor = _page(found, paging)
    return Results.model_validate(
        {
            "kind": found.kind,
            "totals": found.totals,
            "understood": _understood(found),
            "facets": {name: list(map(vars, choices)) for name, choices in facets(found).items()},
            "results": records(request, entries(keys), found.types, found.kilometres(keys)),
            "close_matches": [key for key in keys if key in found.close_matches],
            "next_cursor": next_cursor,
        }
    )


@router.get("/themes", response=list[schemas.Choice], tags=_SEARCH, summary="Themes of a search")
def search_themes(request: HttpRequest, criteria: Query[Criteria]) -> list[schemas.Choice]:
    """The results in named groups. Give a theme's value to /search as `theme`."""
    return [schemas.Choice(**vars(theme)) for theme in themes(Search(criteria, TourTypes()))]


@router.get("/map", response=schemas.Map, url_name="map", tags=_SEARCH, summary="Map of a search")
def search_map(
    request: HttpRequest, criteria: Query[Criteria], viewport: Query[Viewport]
) -> schemas.Map:
    """The results in view, in clusters that do not overlap at this zoom."""
    found, view = Search(criteria, TourTypes()), MapView(**viewport.model_dump())
    return schemas.Map(
        kind=found.kind,
        markers=[schemas.Marker(**vars(marker)) for marker in markers.markers(found, view)],
        towns=[schemas.Position(**town._asdict()) for town in markers.towns(view)],
        extent=markers.extent(found),
    )


@router.get("/types", response=list[schemas.TourType], tags=_BROWSE, summary="List types")
def types(request: HttpRequest) -> list[schemas.TourType]:
    """Every type of tour."""
    found = Search(Criteria(kind="tours"), TourTypes())
    counts = type_counts(found, found.found)
    return [
        schemas.TourType(**asdict(kind), tours=counts.get(kind.slug, 0))
        for kind in found.types.definitions
    ]


@router.get("/types/{slug}", response=schemas.TypeDetails, tags=_BROWSE, summary="One type")
def tour_type(request: HttpRequest, slug: str) -> schemas.TypeDetails:
    """With the places where it is offered most."""
    known = TourTypes()
    if not (kind := known.find(slug)):
        raise HttpError(404, "No type has this slug.")
    return schemas.TypeDetails(
        **asdict(kind), **_overview(Search(Criteria(type=[kind.slug]), known))
    )


@router.get("/places", response=schemas.Places, tags=_BROWSE, summary="List places")
def places(request: HttpRequest) -> schemas.Places:
    """Every country, and the places with the most tours."""
    found = Search(Criteria(), TourTypes())
    countries = [schemas.Choice(**vars(country)) for country in overview.countries(found)]
    return schemas.Places(**_overview(found), countries=countries)


@router.get("/places/{path:path}", response=schemas.PlaceDetails, tags=_BROWSE, summary="One place")
def place(request: HttpRequest, path: str) -> schemas.PlaceDetails:
    """With the styles of tour that are typical there. A path is `no` or `no/bergen`."""
    if known := Place.objects.filter(pk=path.replace("\0", " ")).first():
        found = Search(Criteria(place=path), TourTypes())
        if found.area and found.total:
            return schemas.PlaceDetails(
                **found.area.spot._asdict(), **_overview(found), where_to_stay=nearest_stays(known)
            )
    raise HttpError(404, "Nothing is listed at this path.")


def _overview(found: Search) -> dict[str, Any]:
    top = overview.top_places(found, 24)
    return {
        "totals": found.totals,
        "styles": [vars(style) for style in overview.styles(found)],
        "top_places": [spot._asdict() | {"count": count} for spot, count in top],
    }


def _page(found: Search, paging: Paging) -> tuple[list[int], str | None]:
    """After the last result's rank and key, a cursor lists the first page's leaders."""
    if paging.cursor:
        last, *leaders = paging.cursor.split(".")
        found.leaders = [int(key) for key in leaders if key.isdecimal() and len(key) < 16]
        keys = found.keys_after(*read_cursor(last), paging.limit + 1)
    else:
        keys = found.keys(paging.limit + 1)
    if len(keys) <= paging.limit:
        return keys, None
    keys.pop()
    return keys, ".".join(
        [make_cursor(found.rank_of(keys[-1]), keys[-1]), *map(str, found.leaders)]
    )


def _understood(found: Search) -> Understood:
    wishes, relaxed = found.query.wishes, found.relaxed
    typed = " ".join(x.typed for x in wishes if x is not found.query.place)
    return Understood(
        wishes=[
            Wish(kind=x.kind, label=x.label, typed=x.typed, relaxed=relaxed.get(x)) for x in wishes
        ],
        words=words_of(typed),
        place=Area(**found.area.spot._asdict()) if found.area else None,
        corrected=found.query.corrected,
        broadened={
            fold_words(x.typed): x.types[0]
            for x, how in relaxed.items()
            if how == "loosened" and isinstance(x, ActivityWish | WordWish) and x.types
        },
    )
