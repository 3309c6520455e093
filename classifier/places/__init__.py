"""Where a site's tours go: a gazetteer, and a tagger in which place names vote."""
