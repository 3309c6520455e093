"""The `tourscout` program, which is also `manage.py`."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
    if sys.argv[1:2] == ["demo"]:
        _use_demo_home()
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Wrong setting: {error}")


def _use_demo_home() -> None:
    """The demo never touches a real installation, whatever the environment names."""
    from platformdirs import user_data_dir

    home = os.environ.get("TOURSCOUT_DEMO_HOME") or user_data_dir("tourscout-demo")
    os.environ["TOURSCOUT_HOME"] = home
    for name in ("DATABASE_URL", "REDIS_URL", "TOURSCOUT_SECRET_KEY", "TOURSCOUT_PUBLIC_URL"):
        os.environ.pop(name, None)
