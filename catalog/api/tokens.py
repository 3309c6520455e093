from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from catalog.models import ApiToken


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        matching = ApiToken.objects.filter(digest=ApiToken.digest_of(token), is_active=True)
        found, today = matching.first(), timezone.now().date()
        if found and found.used_on != today:  # one write a day, not one a request
            matching.update(used_on=today)
        return found
