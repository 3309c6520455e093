"""Who may do what. A token has only the scopes that it was given."""

from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import HttpError
from ninja.security import HttpBearer

from catalog.models import ApiToken

Scope = ApiToken.Scope


class Token(HttpBearer):
    def __init__(self, scope: Scope | None) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        matching = ApiToken.objects.filter(digest=ApiToken.digest_of(token), is_active=True)
        found, today = matching.first(), timezone.now().date()
        if found and found.used_on != today:  # one write a day, not one a request
            matching.update(used_on=today)
        if found and self.scope and self.scope not in found.scopes:
            raise HttpError(403, f"This token lacks the scope “{self.scope}”.")
        return found


def scopes_of(request: HttpRequest) -> list[str]:
    """For an answer that needs no token. A bad one is refused, lest fields go missing unseen."""
    if not request.headers.get("Authorization", "").lower().startswith("bearer "):
        return []
    if not (token := Token(None)(request)):
        raise HttpError(401, "Unauthorized")
    return list(token.scopes)
