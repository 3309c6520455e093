"""What a site states about each of its tours: price, duration, summary, picture and details."""
