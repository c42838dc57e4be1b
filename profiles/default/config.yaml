# Snakemake loads this by itself.
scheduler: greedy
show-failed-logs: true
rerun-incomplete: true
rerun-triggers: mtime # the jobs' receipts tell of any other change
