"""The tagging methods: the default and the paper's, behind one interface."""
