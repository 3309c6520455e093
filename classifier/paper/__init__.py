"""The tour paper's methods, as published."""
