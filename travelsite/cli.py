"""The `tourscout` program, which is also `manage.py`."""

import atexit
import gc
import os
import sys
from pathlib import Path

from travelsite import __version__

# Written out, so that it comes at once, without starting Django. A test keeps it complete.
_HELP = """\
Usage: {program} COMMAND [options]

Directory
  demo                  Try it all on invented sample websites
  crawl                 Add websites, then crawl, tag and publish them
  discover              Find new operators by following links
  serve                 Run the website, the admin, the workers and the scheduler
  export_sites          Print every site with its status, tags and tours
  export_tours          Print the published tours
  import_tours          Correct, hide and add tours from an edited export
  export_pages          Print the stored pages
  fetch_thumbnails      Fetch small copies of the tours' pictures now
  rebuild_directory     Rebuild the listings and the search index
  create_api_token      Make a token for the API

Tagging
  tag                   Tag texts without storing them
  cluster               Group texts without labels
  import_labels         Store labels from a file
  export_labels         Print the labels
  train_tagger          Train on the labels, and retag
  evaluate_tagger       Compare the tagging methods on the labels
  tagger_versions       List, activate or roll back trained taggers
  fit_models            Fit the models that ship, from a folder of labelled sites

Hotel suggestions
  import_bookings       Store a booking log
  import_destinations   Give destinations names and coordinates
  import_clusters       Give hotel clusters names and hotels
  booking_imports       List the imported logs and their rejected rows
  undo_import           Take an imported log out again
  train_recommender     Train, and precompute suggestions
  recommend             Suggest five hotel clusters for each search in a file
  evaluate_recommender  Compare the recommending methods

Running it
  migrate               Set up or upgrade the database
  createsuperuser       Make an admin login
  worker                Run workers without the website
  doctor                Name what is wrong with this set-up
  backup                Write everything to one file
  restore               Load a backup into a new installation

"{program} COMMAND --help" describes a command. "{program} help --commands" lists Django's too.
"""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        print(_HELP.format(program=Path(sys.argv[0]).name), end="")
        return
    if sys.argv[1:] == ["--version"]:
        print(f"Tourscout {__version__}")
        return
    if sys.argv[1:2] == ["demo"]:
        _use_demo_home()
    atexit.register(gc.freeze)  # or Python spends a tenth of a second looking for cycles on exit
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Wrong setting: {error}")
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        from travelsite.core.health import database_failure

        sys.exit(database_failure(error))


def _use_demo_home() -> None:
    """The demo never touches a real installation, whatever the environment names."""
    from platformdirs import user_data_dir

    home = os.environ.get("TOURSCOUT_DEMO_HOME") or user_data_dir("tourscout-demo")
    os.environ["TOURSCOUT_HOME"] = home
    for name in ("DATABASE_URL", "REDIS_URL", "TOURSCOUT_SECRET_KEY", "TOURSCOUT_PUBLIC_URL"):
        os.environ.pop(name, None)
