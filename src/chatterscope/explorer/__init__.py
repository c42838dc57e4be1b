"""`chatterscope serve`: questions to finished results, answered with the report's blocks."""
