import io
import json
import shutil
import zipfile
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from classifier import trees
from classifier.fitting import tours
from classifier.fitting.labelled_sites import read_labelled_sites
from classifier.fitting.written.small_sites import small_sites
from classifier.management.commands import fit_models


def save(folder, sites, rows):
    with zipfile.ZipFile(folder / "sample.zip", "w") as archive:
        for name, files in sites.items():
            for path, html in files.items():
                archive.writestr(f"{name}/{path}", html)
    (folder / "sample.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_only_linked_pages_of_sites_that_are_not_set_aside_are_read(tmp_path):
    files = {"index.html": "<a href=reef.html>Reef</a>", "reef.html": "Reef", "orphan.html": "x"}
    row = {"is_operator": True, "tours": [{"name": "Reef trip", "path": "reef.html"}]}
    save(tmp_path, {"a": files, "b": files}, [row | {"id": "a"}, row | {"id": "b", "unread": True}])
    [site] = read_labelled_sites(tmp_path)
    assert [x.url for x in site.document.pages] == [site.document.url, site.tours[0].url]
    assert len(read_labelled_sites(tmp_path, with_unread=True)) == 2


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (None, "no labelled sites"),
        ([{"id": "b", "is_operator": True}], "Line 1 .* no index.html"),
        ([{"id": "a"}], "Line 1 .*is_operator"),
        ([{"id": "a", "is_operator": True}], "at least 20 operators"),
    ],
)
def test_a_bad_folder_is_refused(tmp_path, rows, message):
    if rows:
        save(tmp_path, {"a": {"index.html": "Hello"}}, rows)
    with pytest.raises(CommandError, match=message):
        call_command("fit_models", tmp_path, stderr=io.StringIO())


@pytest.mark.django_db
def test_the_command_fits_and_reports(tmp_path, monkeypatch):
    sites = {f"s{n}": x for n, x in enumerate(small_sites(40))}

    def path(site, url):
        return (url.removeprefix(site.document.url) or "index") + ".html"

    files = {k: {path(x, y.url): y.html for y in x.document.pages} for k, x in sites.items()}
    rows = [
        {"id": k, "domain": "written.example", "is_operator": True}
        | {"tours": [{"name": y.name, "path": y.url and path(x, y.url)} for y in x.tours]}
        for k, x in sites.items()
    ]
    save(tmp_path, files, rows)
    shutil.copy(trees.SHIPPED / "line_senses.npy", tmp_path)
    monkeypatch.setattr(trees, "SHIPPED", tmp_path)
    monkeypatch.setattr(fit_models, "whole_sites", list)
    monkeypatch.setattr(tours, "small_sites", list)
    monkeypatch.setattr(
        tours, "SETTINGS", {k: replace(x, rounds=8) for k, x in tours.SETTINGS.items()}
    )
    output = io.StringIO()
    call_command("fit_models", tmp_path, "--only", "tours", stdout=output, stderr=io.StringIO())
    assert "Published: found 0." in output.getvalue()
    assert len(list(tmp_path.glob("tour_*.json"))) == 5
