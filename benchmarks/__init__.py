"""Chatterscope beside its peers. See docs/benchmarks.md."""
