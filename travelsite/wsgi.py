import os
from contextlib import suppress
from threading import Thread

from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, connection
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
application = get_wsgi_application()


def _load_search() -> None:
    """Load what the first search would wait for. A new home builds its place index."""
    from catalog.search.snapshot import current_snapshot
    from classifier.activities import activities_in
    from classifier.taggers import gazetteer

    gazetteer()
    activities_in("")
    with suppress(DatabaseError):  # /readyz and the first request will name it
        current_snapshot()
    connection.close()


def warm_up() -> None:
    """`serve` calls this in each web process."""
    reverse("admin:index")  # imports every view
    Thread(target=_load_search, daemon=True).start()
