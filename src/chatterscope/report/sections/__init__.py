"""Each module turns one branch's result files into a section of the report."""
