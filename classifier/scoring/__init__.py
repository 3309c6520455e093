"""Score tagging methods on labels that they have not seen."""
