from django.contrib.auth.management.commands import createsuperuser

from travelsite.core.commands import ProductCommand


class Command(ProductCommand, createsuperuser.Command):
    """Django's own, on a database that is set up first if it is new."""

    help = "Make an admin login."
