"""How the product names itself to the servers that it reads."""

from django.conf import settings

from travelsite import __version__

ROBOT_NAME = "Tourscout"


def user_agent() -> str:
    contact = " ".join((settings.CRAWL_CONTACT or settings.PUBLIC_URL).split())
    return f"{ROBOT_NAME}/{__version__} (tour directory crawler{contact and f'; +{contact}'})"
