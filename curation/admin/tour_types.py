from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.admin import ModelAdmin

from classifier.models import TourType
from curation import tour_types
from curation.admin.pages import show


class TourTypeForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = TourType
        fields = ["name", "slug", "description"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if (owner := tour_types.named(name)) and owner.pk != self.instance.pk:
            raise forms.ValidationError(f"There is a type called “{owner}” already.")
        return name

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower()
        if (owner := tour_types.owner_of(slug)) and owner.pk != self.instance.pk:
            raise forms.ValidationError(f"Labels that say “{slug}” mean {owner}.")
        return slug


class MergeForm(forms.Form):
    into = forms.ModelChoiceField(
        TourType.objects.all(), label="The type that stays", widget=forms.RadioSelect
    )


@admin.register(TourType)
class TourTypeAdmin(ModelAdmin):
    form = TourTypeForm
    list_display = ["name", "slug", "description", "also_known_as"]
    prepopulated_fields = {"slug": ["name"]}
    actions = ["merge"]

    def also_known_as(self, tour_type: TourType) -> str:
        return ", ".join(tour_type.formerly)

    def save_model(self, request: HttpRequest, obj: TourType, form: Any, change: bool) -> None:
        if form.has_changed():
            tour_types.save_type(obj, request.user)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *found, protected = super().get_deleted_objects(objs, request)
        used = [x for x in objs if tour_types.is_labelled(x)]
        return *found, protected + [f"Labels use {x}. Merge it into another type." for x in used]

    def delete_model(self, request: HttpRequest, obj: TourType) -> None:
        self.delete_queryset(request, TourType.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[TourType]) -> None:
        queryset.delete()
        tour_types.apply_soon(request.user)

    @admin.action(description="Merge", permissions=["change"])
    def merge(self, request: HttpRequest, chosen: QuerySet[TourType]) -> HttpResponse | None:
        if len(chosen) < 2:
            messages.warning(request, "Choose two or more types to merge.")
            return None
        form = MergeForm(request.POST if "confirmed" in request.POST else None)
        form.fields["into"].queryset = chosen  # type: ignore[attr-defined]
        if form.is_valid():
            tour_types.merge_types(chosen, form.cleaned_data["into"], request.user)
            messages.success(request, f"Merged into {form.cleaned_data['into']}.")
            return None
        intro = "Labels of the other types will count for the one that stays. None is lost."
        return show(request, "form", "Merge tour types", form=form, intro=intro, submit="Merge")
