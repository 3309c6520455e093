"""Decide on tours and correct operators. What is stored here wins over every later crawl."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from catalog.curated import PRICE_FIELDS
from catalog.models import (
    Act,
    ExtractedTour,
    OperatorCorrection,
    TourCorrection,
    TourNumber,
    TourRevision,
    Verdict,
)
from catalog.models.decisions import TourStatement
from catalog.publishing import publish
from classifier.models import Prediction
from classifier.portraits import Portrait
from classifier.records import TourRecord
from crawler.models import Page
from crawler.sites import lock_sites
from travelsite.core.batches import batches
from travelsite.core.errors import InputError

_STATED = [x.attname for x in TourStatement._meta.fields]
_SIGNED = ("author_id", "made_at")
_VERDICT = ("verdict", "merged_into_id", "portrait", "page")  # these change together


class ConflictError(InputError):
    """Someone else has decided the same thing otherwise since it was shown."""


@dataclass
class Decision:
    number: int
    verdict: Verdict | None = None  # None leaves it as it is
    changes: TourRecord = field(default_factory=TourRecord)
    released: Collection[str] = ()  # fields that are to follow the website again
    merged_into: int | None = None
    seen_revision: int | None = None  # of the correction that the curator had before them


def correct(number: int, changes: TourRecord, author: Any = None) -> Act | None:
    """A field that `changes` leaves out follows the website."""
    return decide_tours([Decision(number, changes=changes)], author)


def set_hidden(numbers: Collection[int], is_hidden: bool, author: Any = None) -> Act | None:
    verdict = Verdict.HIDDEN if is_hidden else Verdict.ACCEPTED
    return decide_tours([Decision(number, verdict) for number in numbers], author)


def reset(number: int, seen_revision: int | None = None) -> Decision:
    """All that curators have said of the tour is taken back."""
    fields = tuple(TourRecord.__annotations__)
    return Decision(number, Verdict.NONE, released=fields, seen_revision=seen_revision)


@transaction.atomic
def merge(number: int, into: int, author: Any, seen_revision: int | None = None) -> Act | None:
    """If the first is no longer found, it takes the other in, and keeps its own decisions."""
    if ExtractedTour.objects.filter(pk=number, lost_at__isnull=False).exists():
        return decide_tours([Decision(into, Verdict.MERGED, merged_into=number)], author)
    merging = Decision(number, Verdict.MERGED, merged_into=into, seen_revision=seen_revision)
    return decide_tours([merging], author)


@transaction.atomic
def add_tour(site_id: int, values: TourRecord, author: Any = None) -> Act | None:
    """`values` has at least a name and a url."""
    number = TourNumber.objects.create(site_id=site_id)
    return decide_tours([Decision(number.pk, Verdict.ADDED, values)], author)


@transaction.atomic
def decide_tours(decisions: Sequence[Decision], author: Any, origin: str = "") -> Act | None:
    """Store them as one act, and publish the result. None if they change nothing.

    Two curators' decisions on a tour both stand, unless they differ on the same field.
    """
    tours = _Tours([x.number for x in decisions])
    changed = {}
    for decision in decisions:
        correction = tours.corrections[decision.number]
        before = _statement(correction)
        _apply(decision, correction, tours, is_imported=bool(origin))
        if (after := _statement(correction)) != before:
            _refuse_conflict(decision, correction, before, after)
            changed[decision.number] = decision
    if not changed:
        return None
    title = _title(list(changed.values()), tours)
    return tours.save(changed, Act(title=title[:300], origin=origin[-200:], author=author))


@transaction.atomic
def undo(act: Act, author: Any) -> int:
    """Take back what the act decided. Returns how many tours keep a later decision instead."""
    revisions = list(act.revisions.all())
    tours = _Tours([x.number_id for x in revisions])
    if not Act.objects.select_for_update().filter(pk=act.pk, undone_by=None).exists():
        raise ConflictError("That has already been undone.")
    history = TourRevision.objects.filter(number__in=act.revisions.values("number"))
    by_revision = {(x.number_id, x.revision): x for x in history}
    changed, overtaken = [], 0
    for made in revisions:
        earlier = by_revision.get((made.number_id, made.revision - 1)) or TourRevision()
        correction = tours.corrections[made.number_id]
        before, after, present = map(_statement, (earlier, made, correction))
        touched = _differing(before, after)
        standing = touched - _differing(after, present)
        overtaken += standing != touched
        if standing:
            _restore(correction, earlier, standing)
            changed.append(correction.pk)
    if not changed:
        raise ConflictError("All that it decided has been decided otherwise since.")
    undoing = tours.save(changed, Act(title=f"Undo: {act.title}"[:300], author=author))
    Act.objects.filter(undone_by=act).update(undone_by=None)  # undoing an undo puts it back
    Act.objects.filter(pk=act.pk).update(undone_by=undoing)
    return overtaken


@transaction.atomic
def correct_operator(
    site_id: int, name: str, summary: str, author: Any, seen: int | None = None
) -> None:
    """An empty value follows the website. `seen` is the newest correction shown, or 0."""
    list(lock_sites([site_id]).values("pk"))
    newest = OperatorCorrection.objects.filter(site=site_id).order_by("pk").last()
    if newest and seen not in (None, newest.pk):
        raise ConflictError(f"{_who(newest)} corrected this operator in the meantime.")
    OperatorCorrection.objects.create(
        site_id=site_id,
        name=name,
        summary=summary,
        portrait=_portrait(site_id),
        author=author,
    )
    publish([site_id])


class _Tours:
    """The tours of one act, with their sites locked."""

    def __init__(self, numbers: Collection[int]) -> None:
        self.sites: dict[int, int] = {}
        for batch in batches(numbers):
            self.sites |= TourNumber.objects.filter(pk__in=batch).values_list("pk", "site")
        if missing := set(numbers) - self.sites.keys():
            raise InputError(f"No tour has the id {min(missing)}.")
        for batch in batches(sorted(set(self.sites.values()))):
            list(lock_sites(batch).values("pk"))
        self.corrections = {pk: TourCorrection(number_id=pk) for pk in numbers}
        self.found: dict[int, ExtractedTour] = {}
        for batch in batches(numbers):
            self.corrections |= TourCorrection.objects.in_bulk(batch)
            self.found |= ExtractedTour.objects.only("facts", "lost_at").in_bulk(batch)

    def values(self, number: int) -> TourRecord:
        found: TourRecord = self.found[number].facts if number in self.found else {}
        changes: TourRecord = self.corrections[number].changes
        return found | changes

    def is_found(self, number: int) -> bool:
        return number in self.found and not self.found[number].lost_at

    def save(self, numbers: Iterable[int], act: Act) -> Act:
        act.save()
        corrections = [self.corrections[number] for number in numbers]
        for correction in corrections:
            correction.revision += 1
            for name in _SIGNED:
                setattr(correction, name, getattr(act, name))
        TourCorrection.objects.bulk_create(
            corrections,
            batch_size=500,
            update_conflicts=True,
            unique_fields=["number"],
            update_fields=[*_STATED, *_SIGNED],
        )
        TourRevision.objects.bulk_create(
            (
                TourRevision(number_id=x.pk, act=act, **{n: getattr(x, n) for n in _STATED})
                for x in corrections
            ),
            batch_size=500,
        )
        publish({self.sites[x.pk] for x in corrections})
        return act


def _apply(
    decision: Decision, correction: TourCorrection, tours: _Tours, is_imported: bool
) -> None:
    number, changes = decision.number, dict(decision.changes)
    if changes.keys() & {"price", "currency"}:  # or a crawl could change one under the other
        changes = {name: tours.values(number).get(name) for name in PRICE_FIELDS[:2]} | changes
    # A tour that only a curator knows has nothing to fall back on, unless it is taken back.
    may_release = number in tours.found or decision.verdict == Verdict.NONE
    released = set(decision.released) if may_release else set()
    released.update(PRICE_FIELDS[:2] if "price" in released else ())
    kept = {name: x for name, x in correction.changes.items() if name not in released}
    correction.changes = kept | changes
    imported = (set(correction.imported) & kept.keys()) - changes.keys()
    correction.imported = sorted(imported.union(changes if is_imported else ()))
    if (verdict := decision.verdict) is None:
        return
    correction.merged_into_id, correction.portrait, correction.page = None, {}, ""
    if verdict == Verdict.MERGED:
        correction.merged_into_id = _merge_target(decision, tours.sites[number])
    elif verdict == Verdict.ADDED or (verdict == Verdict.ACCEPTED and not tours.is_found(number)):
        verdict, site, url = Verdict.ADDED, tours.sites[number], tours.values(number).get("url")
        if not url:
            raise InputError("That tour was added and then taken back. Add it anew.")
        correction.portrait = _portrait(site)
        correction.page = url if Page.objects.filter(site=site, url=url).exists() else ""
    correction.verdict = verdict


def _merge_target(decision: Decision, site_id: int) -> int:
    target = TourNumber.objects.filter(pk=decision.merged_into or 0, site=site_id)
    target = target.exclude(pk=decision.number).exclude(correction__verdict=Verdict.MERGED)
    if not (found := target.first()):
        raise InputError("Choose another tour of the same operator, which is not itself merged.")
    return found.pk


def _statement(row: TourStatement) -> dict[str, Any]:
    """What it says, by the parts that can be decided apart."""
    changes = dict(row.changes)
    if price := {name: changes.pop(name) for name in PRICE_FIELDS if name in changes}:
        changes["price"] = price
    return changes | {"verdict": [getattr(row, name) for name in _VERDICT]}


def _differing(a: Mapping[str, Any], b: Mapping[str, Any]) -> set[str]:
    return {name for name in a.keys() | b.keys() if a.get(name, ...) != b.get(name, ...)}


def _restore(correction: TourCorrection, earlier: TourRevision, parts: set[str]) -> None:
    fields = parts.union(PRICE_FIELDS if "price" in parts else ())
    for name in _VERDICT if "verdict" in parts else ():
        setattr(correction, name, getattr(earlier, name))
    if "verdict" in parts and not earlier.revision and "url" in parts:
        correction.changes = {}  # it was added: later corrections have nothing left to correct
    correction.changes = {name: x for name, x in correction.changes.items() if name not in fields}
    correction.changes |= {name: x for name, x in earlier.changes.items() if name in fields}
    correction.imported = sorted(
        (set(correction.imported) - fields) | (fields & {*earlier.imported})
    )


def _refuse_conflict(
    decision: Decision, correction: TourCorrection, before: dict[str, Any], after: dict[str, Any]
) -> None:
    if decision.seen_revision in (None, correction.revision):
        return
    seen = TourRevision.objects.filter(number=decision.number, revision=decision.seen_revision)
    theirs = _differing(_statement(seen.first() or TourRevision()), before)
    if disputed := theirs & _differing(before, after):
        fields = ", ".join(sorted(disputed)).replace("_minutes", "").replace("_", " ")
        raise ConflictError(
            f"{_who(correction)} changed this tour's {fields} in the meantime. Nothing was saved."
        )


def _title(decisions: Sequence[Decision], tours: _Tours) -> str:
    verbs = {
        Verdict.ACCEPTED: "accept",
        Verdict.HIDDEN: "hide",
        Verdict.MERGED: "merge",
        Verdict.ADDED: "add",
        Verdict.NONE: "reset",
        None: "correct",
    }
    done = ", ".join(dict.fromkeys(verbs[x.verdict] for x in decisions)).capitalize()
    if len(decisions) > 1:
        return f"{done} {len(decisions):,} tours"
    name = tours.values(decisions[0].number).get("name")
    return f"{done} “{name}”" if name else f"{done} an added tour"


def _portrait(site_id: int) -> Portrait:
    stored = Prediction.objects.filter(pk=site_id).values_list("portrait", flat=True)
    return stored.first() or Portrait()


def _who(decision: TourCorrection | OperatorCorrection) -> str:
    return str(decision.author or "An import")
