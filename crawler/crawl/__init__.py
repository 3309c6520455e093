"""A crawl: claim a site, visit it, store its pages."""
