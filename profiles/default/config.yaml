# Snakemake loads this by itself.
scheduler: greedy
show-failed-logs: true
rerun-incomplete: true
