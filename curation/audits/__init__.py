"""Random samples that measure how much of the directory is right."""
