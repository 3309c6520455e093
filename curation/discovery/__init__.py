"""Find new operators by following links."""
