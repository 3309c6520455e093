"""What curators do to sites: queues, labels, bulk changes and clusters."""
