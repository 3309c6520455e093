"""The `tourscout` program, which is also `manage.py`."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Wrong setting: {error}")
