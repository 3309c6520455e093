"""The admin's pages for API tokens."""

import uuid
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from catalog.models import ApiToken


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    scopes = forms.MultipleChoiceField(
        label="It may",
        choices=ApiToken.Scope.choices,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Reading what the public sees needs no token.",
    )
    key = forms.UUIDField(label="", initial=uuid.uuid4, required=False, widget=forms.HiddenInput)

    class Meta:
        model = ApiToken
        fields = ["name", "scopes", "is_active"]


@admin.register(ApiToken)
class ApiTokenAdmin(ModelAdmin):
    form = TokenForm
    list_display = ["name", "its_scopes", "is_active", "created_at", "used_on"]
    fields = ["name", "scopes", "is_active", "key"]

    @admin.display(description="Scopes")
    def its_scopes(self, token: ApiToken) -> str:
        return ", ".join(token.scopes) or "none"

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().add_view(request, *args, **kwargs)
        except IntegrityError:  # the same form again
            messages.warning(request, "That token was made already, and cannot be shown again.")
            return redirect("admin:catalog_apitoken_changelist")
        return response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.form_key = form.cleaned_data["key"]
            obj.secret = obj.issue()

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        """A page of its own: a message would carry the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": obj.name, "opts": self.opts}
        scopes = [ApiToken.Scope(scope).label for scope in obj.scopes]
        context |= {"secret": obj.secret, "scopes": scopes}
        return TemplateResponse(request, "catalog/new_token.html", context)
