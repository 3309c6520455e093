"""Users and groups, in the admin's theme."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import SET_NULL, ManyToOneRel, QuerySet
from django.http import HttpRequest
from unfold import forms
from unfold.admin import ModelAdmin

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):  # type: ignore[type-arg]
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm
    add_fieldsets = (
        (None, {"fields": ("username", "password1", "password2", "is_staff", "groups")}),
    )

    def get_changeform_initial_data(self, request: object) -> dict[str, object]:  # type: ignore[override]
        """Users exist only to work in the admin, and most of them are curators."""
        return {"is_staff": True, "groups": Group.objects.filter(name="Curators")}

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        closed = "the login is closed for good, and the name stays on their work"
        return [f"{x}: {closed}" if _has_work(x) else str(x) for x in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        """Decisions must keep their author, so of such a user nothing but the name remains."""
        for user in queryset:
            if not _has_work(user):
                user.delete()
                continue
            closed = User(pk=user.pk, username=user.username, is_active=False)
            closed.set_unusable_password()
            closed.save()
            closed.groups.clear()
            closed.user_permissions.clear()
            messages.info(request, f"{user} stays listed as inactive, to name their work.")


def _has_work(user: User) -> bool:
    """Whether any record names them as its author."""
    return any(
        link.related_model._base_manager.filter(**{link.field.name: user}).exists()
        for link in User._meta.get_fields(include_hidden=True)
        if isinstance(link, ManyToOneRel) and link.on_delete is SET_NULL
    )


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass
