"""Settings, read from the environment. docs/settings.md describes each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ
from ada_url import URL
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from crawler.limits import Limits
from travelsite import admin_theme
from travelsite.broker_url import redis_broker
from travelsite.core.networks import Networks
from travelsite.home import make_home, private_file, stored_secret
from travelsite.proxies import Proxies

T = TypeVar("T")
env = environ.Env()
# The matrices here are small: more threads only spin, and take cores from the other processes.
env.ENVIRON.setdefault("OPENBLAS_NUM_THREADS", "1")


def setting(name: str, read: Callable[[str], T], default: str) -> T:
    text = env.ENVIRON.get(name, "").strip() or default
    try:
        return read(text)
    except (ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{name}: {error}") from error


def amount(text: str) -> float:
    if not 0 <= float(text) < 100_000:
        raise ValueError(f"{text} is not between 0 and 100000")
    return float(text)


def page_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 10_000):
        raise ValueError(f"{text} is not a whole number from 1 to 10000")
    return int(text)


def site_address(text: str) -> str:
    if text and not text.startswith(("http://", "https://")):
        raise ValueError(f"{text} does not start with http:// or https://")
    return text.rstrip("/")


def public_address(text: str) -> str:
    """As browsers send it: a host name in other letters becomes ASCII."""
    if not site_address(text):
        return ""
    try:
        url = URL(text)
    except ValueError:
        raise ValueError(f"{text} is not a valid address") from None
    if url.pathname.strip("/") or url.search or url.hash or url.username:
        raise ValueError(f"{text} has more than a scheme, a host name and a port")
    return str(url.origin)


def database(text: str) -> dict[str, Any]:
    if text.partition("://")[0] not in env.DB_SCHEMES:
        raise ValueError("it does not start with postgres://")
    return dict(env.db_url_config(text))


def one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{text} is none of {', '.join(choices)}")
        return text.lower()

    return read


HOME = setting("TOURSCOUT_HOME", make_home, user_data_dir("tourscout"))
CRAWL_NETWORKS = setting("TOURSCOUT_CRAWL_NETWORKS", Networks.parse, "public")
CRAWL_DELAY = setting("TOURSCOUT_CRAWL_DELAY", amount, "1")
CRAWL_CONTACT = setting("TOURSCOUT_CRAWL_CONTACT", str, "")
CRAWL_PAGES = setting("TOURSCOUT_CRAWL_PAGES", page_count, "500")
BROWSER = setting("TOURSCOUT_BROWSER", str, "")  # a program, "off", or empty to look for one
CRAWL_LIMITS = Limits()
RECRAWL_DAYS = setting("TOURSCOUT_RECRAWL_DAYS", amount, "30")
CHANGE_LOG_DAYS = setting("TOURSCOUT_CHANGE_LOG_DAYS", amount, "730")
PUBLIC_URL = setting("TOURSCOUT_PUBLIC_URL", public_address, "")

DEBUG = env.bool("TOURSCOUT_DEBUG", default=False)
SECRET_KEY = setting("TOURSCOUT_SECRET_KEY", str, "") or stored_secret(HOME / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(URL(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
TRUSTED_PROXIES = setting(
    "TOURSCOUT_TRUSTED_PROXY", Proxies.parse, "127.0.0.1,::1" if PUBLIC_URL else ""
)
IS_HTTPS = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_HSTS_SECONDS = 180 * 86400 if IS_HTTPS else 0
# HSTS for subdomains and the browsers' preload list binds a whole domain: its owner's decision.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DATABASES: dict[str, dict[str, Any]]
if setting("DATABASE_URL", str, ""):
    DATABASES = {"default": setting("DATABASE_URL", database, "")}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(HOME / "tourscout.sqlite3"),
            "OPTIONS": {
                # A writer that takes the lock up front waits its turn; a deferred one would fail.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": (
                    "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
                ),
            },
        }
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = setting("REDIS_URL", str, "")
if REDIS_URL:
    broker = setting("REDIS_URL", redis_broker, "")
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT_OPTIONS, CELERY_BROKER_USE_SSL = broker
else:
    CELERY_BROKER_URL = "localhost"
    CELERY_BROKER_TRANSPORT = "travelsite.core.work.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(HOME / "queue"), "polling_interval": 0.1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # workers outwait a broker that is down
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep sends again what was lost
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# A worker reads no message while it runs a task, so it needs no limit. With one, a message that it
# could not acknowledge while Redis was down would take up its only place for ever.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "curation.tasks.sweep", "schedule": 5, "options": {"expires": 30}},
}

INSTALLED_APPS = [
    "curation",
    "catalog",
    "classifier",
    "recommender",
    "crawler",
    "travelsite.core",
    "unfold",
    # The URL module loads the admin classes, so commands and workers start without them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "travelsite.middleware.health_probes",
    "travelsite.proxies.visitor_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "travelsite.middleware.admin_content_policy",
    "django.middleware.http.ConditionalGetMiddleware",
    "travelsite.middleware.cache_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "curation.refusals.AdminRefusals",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "travelsite.urls"
WSGI_APPLICATION = "travelsite.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [Path(__file__).parent / "static"]
WHITENOISE_USE_FINDERS = True  # served from the packages, with no collectstatic step
TIME_ZONE = "UTC"
USE_I18N = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "curation/locked_out.html"
LOGIN_REDIRECT_URL = "admin:index"
UNFOLD = admin_theme.UNFOLD

LOG_FORMAT = setting("TOURSCOUT_LOG_FORMAT", one_of("plain", "json"), "plain")
LOG_LEVEL = setting("TOURSCOUT_LOG_LEVEL", one_of("debug", "info", "warning", "error"), "warning")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "travelsite.core.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL.upper()},
    "filters": {"outage": {"()": "travelsite.core.logs.BrokerOutage"}},
    "loggers": {
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "celery.beat": {"filters": ["outage"]},
    },
}

# The recommender may not import the gazetteer; it finds the destinations of a log through this.
PLACE_LOOKUP = "catalog.destinations.places_named"
THUMBNAILS = env.bool("TOURSCOUT_THUMBNAILS", default=True)
MAP_TILES = setting("TOURSCOUT_MAP_TILES", site_address, "")
MAP_CREDIT = setting("TOURSCOUT_MAP_CREDIT", str, "")
if MAP_TILES:
    tiles = urlsplit(MAP_TILES.replace("{s}", "*"))
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["img-src"].append(f"{tiles.scheme}://{tiles.netloc}")
