from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from crawler.models import Block
from crawler.urls.blocklist import block_pattern
from crawler.urls.typed import read_address
from curation.pipeline.progress import counted
from curation.pipeline.steps import enforce_blocklist


class BlockForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_pattern(self) -> str:
        try:
            return block_pattern(read_address(self.cleaned_data["pattern"]))
        except ValueError as error:
            raise forms.ValidationError(f"Cannot block this: {error}.") from error


@admin.register(Block)
class BlockAdmin(ModelAdmin):
    form = BlockForm
    list_display = ["pattern", "note", "added_at"]
    search_fields = ["pattern", "note"]

    def save_model(self, request: HttpRequest, obj: Block, form: Any, change: bool) -> None:
        obj.save()
        blocked = enforce_blocklist([obj.pattern, form.initial.get("pattern", obj.pattern)])
        self.message_user(request, f"{counted(blocked, 'site')} newly blocked.")

    def delete_model(self, request: HttpRequest, obj: Block) -> None:
        obj.delete()
        enforce_blocklist([obj.pattern])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Block]) -> None:
        queryset.delete()
        enforce_blocklist()
