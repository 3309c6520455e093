"""The product's settings, on a home that is thrown away."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

os.environ["TOURSCOUT_HOME"] = tempfile.mkdtemp(prefix="tourscout-test-")
os.environ["TOURSCOUT_CRAWL_NETWORKS"] = "127.0.0.0/8"
os.environ["TOURSCOUT_CRAWL_DELAY"] = "0"
atexit.register(shutil.rmtree, os.environ["TOURSCOUT_HOME"], ignore_errors=True)

from travelsite.settings import *  # noqa: E402, F403
from travelsite.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory: threads and worker processes open the test database too.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0  # or the live server's threads keep the database open
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# The place index takes seconds to build, so every test home shares one that outlasts the run.
SHARED_CACHE = Path(__file__).parent.parent / ".pytest_cache" / "tourscout"
SHARED_CACHE.mkdir(parents=True, exist_ok=True)
(HOME / "cache").symlink_to(SHARED_CACHE)
