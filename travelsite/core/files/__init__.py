"""Files that people hand in or take away: tables, uploads, downloads and backups."""
