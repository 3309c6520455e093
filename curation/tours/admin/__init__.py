"""The admin's pages for tours. Importing a module registers its pages."""

from curation.tours.admin import (  # noqa: F401
    actions,
    audits,
    changes,
    files,
    forms,
    history,
    screens,
    tours,
)
