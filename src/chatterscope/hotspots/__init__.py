"""Where a topic is hot, and how alike two such maps are."""
