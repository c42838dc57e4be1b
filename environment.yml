# From the checkout: conda env create -f environment.yml
name: chatterscope
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  # Snakemake is not on conda-forge, and the one list of dependencies is in pyproject.toml.
  - pip: [-e .]
