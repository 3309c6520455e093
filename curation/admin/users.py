"""Users and groups, in the admin's theme."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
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


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass
