"""What the terms do over time: classifiers, movers and warnings."""
