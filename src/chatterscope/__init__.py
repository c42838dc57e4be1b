"""From raw tweet dumps to emerging words, phrase maps, hotspots and communities."""
