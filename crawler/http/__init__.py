"""Requests: guarded, polite and within robots.txt."""
