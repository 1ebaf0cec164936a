"""A backup is gzipped JSON Lines; docs/backup.md describes the format."""
