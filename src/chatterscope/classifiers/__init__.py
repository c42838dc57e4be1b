"""Models that tell watch terms from other words by their vectors."""
