"""What is installed is all that the product reads."""

import shutil
import subprocess
import sys
import tomllib
import zipfile

from tests.product import ROOT


def test_the_wheel_holds_every_module_template_static_file_and_knowledge_file(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    source = tmp_path / "source"  # a copy, since building leaves files behind
    for package in project["tool"]["importlinter"]["root_packages"]:
        shutil.copytree(ROOT / package, source / package, ignore=lambda *_: ["__pycache__"])
    needed = {str(x.relative_to(source)) for x in source.rglob("[!.]*") if x.is_file()}
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    [wheel] = (source / "dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == needed
