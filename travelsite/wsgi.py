import os
from threading import Thread

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
application = get_wsgi_application()


def _warm_up() -> None:
    """Load now what the first visitors would wait for. A new home builds its place index."""
    from classifier.taggers import gazetteer

    reverse("admin:index")  # imports every view
    Thread(target=gazetteer, daemon=True).start()


_warm_up()
