"""Read booking logs and the files that describe them, and store them."""
