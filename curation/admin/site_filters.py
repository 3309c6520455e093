from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from classifier.models import Label, TourType
from crawler.models import Site
from curation.models import Cluster
from curation.tour_types import names_type

Choices = dict[str, tuple[str, Q]]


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


class CompleteFilter(ChoiceFilter):
    title, parameter_name = "completely read", "complete"
    conditions = {
        "yes": ("Yes", Q(complete=True, page_count__gt=0)),
        "no": ("No", Q(complete=False, page_count__gt=0)),
        "browser": ("Waiting for a browser", Q(reading__needs_browser=True)),
        "rendered": ("Read in a browser", Q(rendered=True)),
    }


class LabelFilter(ChoiceFilter):
    title = parameter_name = "labelled"
    # Given a join, PostgreSQL expects next to no unlabelled sites and plans for that.
    _has_verdict = Q(Exists(Label.objects.filter(site=OuterRef("pk"), is_operator__isnull=False)))
    conditions = {"yes": ("Yes", _has_verdict), "no": ("No", ~_has_verdict)}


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
