"""The automatic work: crawl, tag, publish, and retrain."""
