"""An invented web of sample sites, served on loopback for the demo."""
