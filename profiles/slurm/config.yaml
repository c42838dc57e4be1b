# snakemake --profile profiles/slurm --configfile my.yaml
# Each rule brings its own memory and time, which double on a retry.
executor: slurm
jobs: 100
cores: 8 # the most for one job
retries: 2
latency-wait: 60
scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# Jobs of a few seconds travel together.
groups:
  read_dumps: dumps
  gather_month: months
  count_pairs: buckets
  train_baseline: baselines
group-components:
  dumps: 4
  months: 12
  buckets: 6
  baselines: 6
