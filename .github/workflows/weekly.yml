name: Slow checks

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        target: [check-seeds, check-mutants]
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ./.github/actions/tools
      - run: make ${{ matrix.target }}

  ix:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ./.github/actions/tools
      - run: git clone --bare https://github.com/GuitarAlchemist/ix "$RUNNER_TEMP/ix"
      - run: make check-ix IX="$RUNNER_TEMP/ix"

  newest:
    name: Newest Python, NumPy and SciPy
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ./.github/actions/tools
        with: { python: "3.x" }
      - run: make .venv/installed-test
      - run: .venv/bin/python -m pip install --upgrade numpy scipy
      - run: make docs
      - run: .venv/bin/pytest -n auto src tests/estimand
