"""Sites that scripts draw: whether a page needs a browser, and reading it in Chromium."""
