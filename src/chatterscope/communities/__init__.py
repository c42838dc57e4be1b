"""Groups of people, found from their ties and their places together."""
