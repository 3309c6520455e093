"""Find the tours that a crawled site offers. `extract.extract_tours` is the way in."""
