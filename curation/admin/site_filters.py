from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from classifier.models import TourType
from crawler.models import Site
from curation.models import Cluster
from curation.tour_types import names_type

Choices = dict[str, tuple[str, Q]]

_MOST_WORDS = 8
_FEW_FINDS = 200


def search(sites: QuerySet[Site], words: str) -> QuerySet[Site]:
    for word in words.replace("\0", " ").lower().split()[:_MOST_WORDS]:
        in_address = Q(url__icontains=word) if "/" in word else Q(url__contains=word)
        # Host names and digests are in lower case, which spares the database from folding them.
        tagged, untagged = Q(digest__text__contains=word), Q(digest=None, title__icontains=word)
        sites = sites.filter(in_address | tagged | untagged)
    # Counting and listing rare finds would each read every site. This reads them once.
    found = list(sites.order_by().values_list("pk", flat=True)[: _FEW_FINDS + 1])
    return sites.filter(pk__in=found) if len(found) <= _FEW_FINDS else sites


class ChoiceFilter(admin.SimpleListFilter):
    """A filter whose choices are each a name and a condition."""

    conditions: Choices

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(key, name) for key, (name, _) in self.conditions.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Site]) -> QuerySet[Site]:
        if self.value() is None:
            return queryset
        chosen = self.conditions.get(self.value() or "")
        return queryset.filter(chosen[1]) if chosen else queryset.none()


def _verdict(is_operator: bool) -> Q:
    return Q(label__is_operator=is_operator) | Q(
        label__is_operator=None, digest__is_operator=is_operator
    )


class VerdictFilter(ChoiceFilter):
    title, parameter_name = "tour operator", "operator"
    conditions = {"yes": ("Yes", _verdict(True)), "no": ("No", _verdict(False))}


class PublishedFilter(ChoiceFilter):
    title = parameter_name = "published"
    conditions = {"yes": ("Yes", Q(listing__isnull=False)), "no": ("No", Q(listing=None))}


class LabelFilter(ChoiceFilter):
    title = parameter_name = "labelled"
    conditions = {
        "yes": ("Yes", Q(label__is_operator__isnull=False)),
        "no": ("No", Q(label__is_operator=None)),
    }


class OriginFilter(ChoiceFilter):
    title = parameter_name = "origin"
    conditions = {
        "list": ("Added from a list", Q(found_on="")),
        "discovered": ("Discovered", ~Q(found_on="")),
        "copy": ("Duplicate of another site", Q(duplicate_of__isnull=False)),
    }


class TypeFilter(ChoiceFilter):
    title = parameter_name = "type"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        unsaid = Q(label=None) | Q(label__types=[])
        self.conditions = {
            x.slug: (
                x.name,
                names_type("label__types", x) | unsaid & names_type("digest__types", x),
            )
            for x in TourType.objects.all()
        }
        return super().lookups(request, model_admin)


class ClusterFilter(ChoiceFilter):
    title = parameter_name = "cluster"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        self.conditions = {
            str(x.pk): (str(x), Q(membership__cluster=x)) for x in Cluster.objects.all()
        }
        return super().lookups(request, model_admin)
