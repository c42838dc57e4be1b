"""Areas, grids and hexagons."""
