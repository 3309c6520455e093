"""What the crawler reads in a reply: text, links, placeholders, redirects and sitemaps."""
