# The peers that ./dev bench runs, kept in .toolchain/bench. ClickHouse is in package.json.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - python-duckdb=1.5.1
  - polars=1.44.2
  - mongodb=8.3.7
  - mongo-tools=100.13.0
  - pymongo=4.18.2
