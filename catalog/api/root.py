from functools import cached_property
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema

from catalog.api import changes, listings, search, stays, submissions

_REFUSAL = {
    "description": "400 for a bad cursor or body, 401 without a valid token, 403 without its "
    "scope, 404 for an unknown id, 410 for a withdrawn one, 422 for a bad parameter.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "required": ["detail"],
                "properties": {"detail": {"type": ["string", "array"]}},
            }
        }
    },
}


class _Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._document  # the options only vary the path, of which there is one

    @cached_property
    def _document(self) -> OpenAPISchema:
        """Ninja describes only the answers that a view returns, not those that are raised."""
        document = super().get_openapi_schema()
        for methods in document["paths"].values():
            for operation in methods.values():
                operation["responses"]["4XX"] = _REFUSAL
        return document


api = _Api(
    title="Tourscout API",
    version="1",
    description="Everything that the directory shows, as JSON. Reading needs no token.",
    urls_namespace="catalog:api-v1",
    docs_url=None,  # reference.py has a page that needs no script
)
for module in (search, listings, changes, stays, submissions):
    api.add_router("", module.router)


@csrf_exempt
def unknown_path(request: HttpRequest) -> JsonResponse:
    """A program expects JSON, not the website's page for a wrong address."""
    return JsonResponse({"detail": "The API has no such path. /api/ lists them."}, status=404)
