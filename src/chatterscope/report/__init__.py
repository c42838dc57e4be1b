"""Showing results: figures, the report and the explorer. No science is done here."""
