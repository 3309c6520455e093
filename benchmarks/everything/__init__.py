"""Time every command, job, page and endpoint at two sizes."""
