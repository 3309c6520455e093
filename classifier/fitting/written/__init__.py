"""Model-written sites and lines, for what the labelled sites are too few to show."""
