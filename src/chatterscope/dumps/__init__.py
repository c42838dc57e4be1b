"""From raw dumps to cleaned, pseudonymised posts, with every record accounted for."""
