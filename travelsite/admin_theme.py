"""The admin's theme and sidebar. Settings import this, so it imports next to nothing."""

from typing import Any

_TEAL = ("f0fdfa", "ccfbf1", "99f6e4", "5eead4", "2dd4bf", "0d9488", "0f766e", "115e59", "134e4a")
_SHADES = ("50", "100", "200", "300", "400", "500", "600", "700", "800")

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Tourscout",
    "SITE_HEADER": "Tourscout",
    "SITE_SYMBOL": "explore",
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/directory/logo.svg"}],
    "STYLES": ["/static/curation/admin.css"],
    "SCRIPTS": ["/static/curation/admin.js"],
    "COLORS": {
        "primary": {shade: f"#{x}" for shade, x in zip(_SHADES, _TEAL, strict=True)}
        | {"900": "#0b3b38", "950": "#042f2e"}
    },
    "DASHBOARD_CALLBACK": "curation.admin.dashboard.add_figures",
    "SIDEBAR": {"navigation": "curation.admin.sidebar.navigation"},
}
