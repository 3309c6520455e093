"""Invented bookings for the demo, tests and benchmarks."""
