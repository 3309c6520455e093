"""Small copies of operators' pictures."""
