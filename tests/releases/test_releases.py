"""The homes and backups of all releases open whole. `make.py` keeps one of each."""

import gzip
import json
import zipfile
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command

from catalog.models import ApiToken, ExtractedTour, Tour, TourCorrection, Verdict
from classifier.labels import changed_hands
from classifier.models import Prediction
from crawler.models import Site
from curation.models import Tagging
from curation.pipeline.staleness import queue_stale_sites
from curation.pipeline.steps import tag_due_sites
from tests.releases.observing import CODE_WORDS, observe
from travelsite import __version__
from travelsite.core.files.backups import load_backup, write_backup
from travelsite.core.text import fold_words

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/seen.json"))
# The values that migrations rewrite, by table and column.
MIGRATED = {
    "core.job": {"function": lambda row: row["function"].rpartition(".")[2]},
    "recommender.destination": {"folded_name": lambda row: fold_words(row["name"])},
}
# The columns whose values migrations move to other tables. `check_is_whole` finds them there.
MOVED = {
    "classifier.prediction": {"tours"},
    "catalog.tournumber": {"name", "url"},
    "catalog.tourcorrection": {"is_hidden"},
}
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def as_then(now, then):
    """`now` without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then.keys() & now.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now


def check_is_whole(seen, release):
    then = json.loads((release / "seen.json").read_text())
    assert as_then(seen, then) == then
    assert all(seen.values())
    assert seen["learned"] == list(CODE_WORDS.values())
    assert seen["personal stays"]["personalised"]


def test_its_home_opens(release, product, tmp_path):
    (home := tmp_path / "old").mkdir()
    (home / "cache").symlink_to(settings.SHARED_CACHE)
    database = gzip.decompress((release / "tourscout.sqlite3.gz").read_bytes())
    (home / "tourscout.sqlite3").write_bytes(database)
    code = "import json, tests.releases.observing as x; print(json.dumps(x.observe()))"
    done = product.run("shell", "-v0", "-c", code, TOURSCOUT_HOME=str(home), DATABASE_URL="")
    check_is_whole(json.loads(done.stdout), release)


def tables_of(backup):
    with zipfile.ZipFile(backup) as archive:
        return {
            table: [
                dict(zip(columns, row, strict=True))
                for line in archive.open(f"{table}.jsonl")
                for row in json.loads(line)
            ]
            for table, columns in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def test_its_backup_restores_row_for_row(release, live_db, tmp_path):
    """The backup was made on SQLite, so on PostgreSQL this is the move between the two."""
    load_backup(release / "backup.zip")
    write_backup(tmp_path / "again.zip")
    now = tables_of(tmp_path / "again.zip")
    for table, rows in tables_of(release / "backup.zip").items():
        for row in rows:  # in any order: the databases sort text keys differently
            row |= {name: migrate(row) for name, migrate in MIGRATED.get(table, {}).items()}
            row = {name: x for name, x in row.items() if name not in MOVED.get(table, ())}
            assert any(row.items() <= kept.items() for kept in now[table]), (table, row)
    call_command("rebuild_directory")
    check_is_whole(observe(), release)


def test_its_tours_keep_their_addresses_and_corrections_when_it_is_retagged(release, live_db):
    load_backup(release / "backup.zip")
    of_extracted = TourCorrection.objects.exclude(verdict=Verdict.ADDED)
    decided = set(of_extracted.values_list("pk", flat=True))
    before = list(Tour.objects.order_by("pk").values_list("pk", "name", "price"))
    if release.name == __version__:
        Prediction.objects.update(code_hash="of an earlier release")
    queue_stale_sites()
    assert Tagging.objects.count() == Site.objects.exclude(page_count=0).count()
    tag_due_sites()
    assert list(Tour.objects.order_by("pk").values_list("pk", "name", "price")) == before
    assert ExtractedTour.objects.filter(pk__in=decided, lost_at=None).count() == len(decided) > 0
    assert not changed_hands()
    assert {"submit", "tag", "stays"} == set(ApiToken.objects.get().scopes)

    load_backup(release / "backup.zip")  # which first migrates these tables back
    assert list(Tour.objects.order_by("pk").values_list("pk", "name", "price")) == before
