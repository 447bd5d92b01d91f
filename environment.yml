# The toolchain and libraries. ./dev keeps .toolchain/env in step with this file.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build. On Arm, ./dev asks for sysroot_linux-aarch64 instead.
  - gxx=15.3.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - pkg-config=0.29.2
  - nodejs=26.10.0
  # Lint and test
  - clang-tools=22.1.0
  - clang-22=22.1.5
  - shellcheck=0.11.0
  - ruff=0.16.9
  - mypy=1.20.0
  - gtest=1.17.0
  - python=3.12.15
  - pytest=9.1.1
  - pyarrow-core=25.0.0
  # Batches, Parquet, SQL and bitmaps
  - libarrow=25.0.0
  - libparquet=25.0.0
  - libduckdb=1.5.1
  - croaring=4.7.0
  # Threads, SIMD, hash maps and hashing
  - tbb-devel=2023.1.0
  - libhwy=1.4.0
  - xxhash=0.8.3
  - openssl=3.6.5
  # Compression and archives
  - zstd=1.5.7
  - isa-l=2.32.1
  - bzip2=1.0.8
  - xz=5.8.3
  - libarchive=3.8.9
  # Text
  - libiconv=1.18
  - nlohmann_json=3.12.0
  - re2=2025.11.05
  - simdjson=4.6.11
  - simdutf=8.2.0
  - tomlplusplus=3.3.0
  # Terminal
  - cli11=2.7.2
  - fmt=12.2.0
  - libedit=3.1.20260512
