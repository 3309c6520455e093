"""Search: the index of words, the reading of queries, filters, themes and the map."""
