"""Search: the index of words, queries, filters, themes and the map."""
