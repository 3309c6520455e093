"""The Chromium that is installed."""

import shutil
import sys

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)
_INSTALLERS = {
    "apt-get": "sudo apt-get install chromium",
    "dnf": "sudo dnf install chromium",
    "pacman": "sudo pacman -S chromium",
    "zypper": "sudo zypper install chromium",
    "apk": "sudo apk add chromium",
}


def find_browser(setting: str) -> str | None:
    """The program that TOURSCOUT_BROWSER names or, if it is empty, one that is installed."""
    if setting.lower() == "off":
        return None
    return next(filter(None, map(shutil.which, [setting] if setting else _PROGRAMS)), None)


def install_command() -> str:
    if sys.platform == "darwin":
        return "brew install --cask google-chrome"
    known = (command for tool, command in _INSTALLERS.items() if shutil.which(tool))
    return next(known, _INSTALLERS["apt-get"])
