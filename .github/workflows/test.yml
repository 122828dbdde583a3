name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: actions/setup-python@v7
        with:
          python-version: |
            3.10
            3.x
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: scripts/test
