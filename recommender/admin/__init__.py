"""The recommender's admin. Importing a module registers its lists."""

from recommender.admin import lists  # noqa: F401
