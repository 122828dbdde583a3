# A tag such as v0.1.0 gives a draft release with the command, the wheels and the source.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  installs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: scripts/try-installs

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { runner: macos-latest, platform: macos-aarch64 }
          - { runner: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: auto
          rust-toolchain: "1.95"
      - name: Build the command
        run: cargo install --locked --path crates/sprague-cli --root stage --no-track --target-dir command
      - name: Test the engines on this platform
        run: cargo test --locked --lib --target-dir command
      - name: Try both
        run: |
          stage/bin/sprague solve sticks 3 5 7 --misere | grep '2 3 4 5'
          pip install dist/*.whl
          python -c "import sprague; assert sprague.game('kayles').period().period == 12"
      - name: Pack the command
        run: |
          mkdir -p stage/share/man/man1
          cp docs/sprague.1 stage/share/man/man1
          cp README.md LICENSE-APACHE LICENSE-MIT stage
          tar -czf "dist/sprague-${{ matrix.platform }}.tar.gz" -C stage .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [installs, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
