from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import has_vary_header

from travelsite.core.health import database_problem

View = Callable[[HttpRequest], HttpResponse]

_SHARED = "public, max-age=0, s-maxage=60"


def health_probes(get_response: View) -> View:
    """First in line: a load balancer asks by address, which the host check would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/healthz", "/readyz"):
            return get_response(request)
        # The website serves visitors without the broker, so only the database makes it unready.
        if request.path == "/readyz" and database_problem():
            return HttpResponse("not ready\n", status=503, content_type="text/plain")
        return HttpResponse("ok\n", content_type="text/plain")

    return middleware


def admin_content_policy(get_response: View) -> View:
    """Relax the content security policy for the admin alone: its theme evaluates expressions."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.path.startswith("/admin/"):
            response._csp_update = {  # type: ignore[attr-defined]
                "script-src": ["'self'", "'unsafe-eval'"],
                "style-src": ["'self'", "'unsafe-inline'"],
            }
        return response

    return middleware


def cache_headers(get_response: View) -> View:
    """A CDN may keep what is the same for everyone. Browsers ask again, with their validator."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Cache-Control" not in response:
            is_public = (
                request.method in ("GET", "HEAD")
                and response.status_code == 200
                and "Authorization" not in request.headers
                and not (response.cookies or has_vary_header(response, "Cookie"))
            )
            response["Cache-Control"] = _SHARED if is_public else "private, no-cache"
        return response

    return middleware
