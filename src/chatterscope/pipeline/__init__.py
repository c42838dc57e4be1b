"""What the rules and scripts need from the package, without importing Snakemake."""
