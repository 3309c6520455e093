"""What a log says of its hotels, and the clusters that they form."""
