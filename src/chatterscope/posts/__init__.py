"""What every branch shares: the post schema, text and time buckets."""
