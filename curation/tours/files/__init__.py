"""Curators' decisions on tours, from a file in the form of `export_tours`."""
