# snakemake --profile profiles/slurm --configfile my.yaml
# Each rule brings its own memory and time, which double on a retry.
executor: slurm
jobs: 100
cores: 8 # the most for one job
retries: 2
latency-wait: 60
scheduler: greedy
rerun-incomplete: true
rerun-triggers: mtime
show-failed-logs: true
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# Jobs of a few seconds travel together.
groups:
  read_dumps: dumps
  store_posts: shards
  export_posts: months
  count_terms: buckets
group-components:
  dumps: 4
  shards: 4
  months: 4
  buckets: 4
