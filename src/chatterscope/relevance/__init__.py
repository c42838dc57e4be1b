"""Which posts are about a topic: keywords first, then a filter learnt from labels."""
