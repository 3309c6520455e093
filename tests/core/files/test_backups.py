import json
import stat
import zipfile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from classifier.labels.store import set_site_label
from crawler.models import Site
from crawler.sites import add_sites
from curation.pipeline import steps
from tests.curation.operators import kayak_operator
from travelsite.core.errors import InputError
from travelsite.core.files.backups import load_backup, write_backup
from travelsite.core.versions import load_arrays, store_version


def everything():
    models = [x for x in apps.get_models(include_auto_created=True) if not x._meta.proxy]
    return {x._meta.label: list(x._base_manager.order_by("pk").values()) for x in models}


@pytest.fixture
def backup(live_db, website, tmp_path):
    add_sites([website(kayak_operator()).url])
    steps.crawl_due_sites()
    steps.tag_due_sites()
    curator = User.objects.create_user("curator", password="long enough")
    set_site_label(Site.objects.get().pk, {"types": ["sailing"]}, curator)
    store_version("example", "counts", {"weights": [1.5, 2]}, data_hash="")
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_every_row_comes_back_unchanged(backup):
    before = everything()
    Site.objects.update(title="Changed")
    User.objects.all().delete()
    load_backup(backup)
    assert everything() == before
    assert load_arrays(before["core.StoredModel"][0]["id"])["weights"].tolist() == [1.5, 2]
    assert add_sites(["http://next.example/"]).new == 1
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_a_backup_moves_to_a_new_sqlite_installation_and_back(backup, product, client, tmp_path):
    """On PostgreSQL this crosses between the two databases in both directions."""
    sites = product.rows("export_sites")
    other = {"TOURSCOUT_HOME": str(tmp_path / "other"), "DATABASE_URL": ""}
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "cache").symlink_to(product.home / "cache")
    product.run("restore", backup, **other)
    product.run("backup", backup, "--replace", **other)
    call_command("flush", interactive=False)
    call_command("restore", backup)
    assert product.rows("export_sites") == sites
    assert User.objects.get().check_password("long enough")
    assert "Sunset kayak tour" in client.get("/search/?q=sunset").text


def test_nothing_is_overwritten_unasked(backup):
    with pytest.raises(CommandError, match="--replace"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="in use"):
        call_command("restore", backup)


def rewritten(backup, change):
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return backup


def test_a_damaged_backup_loads_nothing(backup):
    before = everything()
    with pytest.raises(InputError, match="not a whole Tourscout backup"):
        load_backup(rewritten(backup, lambda files: files.pop("crawler.page.jsonl")))
    assert everything() == before


def test_a_backup_from_a_later_release_is_refused(live_db, tmp_path):
    def postdate(files):
        manifest = json.loads(files["manifest.json"]) | {"migrations": [["crawler", "0999_later"]]}
        files["manifest.json"] = json.dumps(manifest)

    write_backup(tmp_path / "backup.zip")
    with pytest.raises(InputError, match="later release"):
        load_backup(rewritten(tmp_path / "backup.zip", postdate))
