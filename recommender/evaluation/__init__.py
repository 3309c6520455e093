"""Compare the methods on bookings that they have not seen."""
