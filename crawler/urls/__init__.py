"""Addresses, and what they say of their pages."""
