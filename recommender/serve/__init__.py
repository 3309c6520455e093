"""Train the served model, and work out its suggestions."""
