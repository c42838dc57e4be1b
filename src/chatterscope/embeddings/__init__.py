"""Word vectors for each time bucket, aligned by solving for all buckets at once."""
