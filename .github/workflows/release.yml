# Builds everything that users install, and for a tag attaches it to a draft release.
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
  native:
    strategy:
      matrix:
        include:
          # An old C library, so that the files run on old distributions too.
          - { name: linux-x86_64, os: ubuntu-latest, image: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-aarch64, os: ubuntu-24.04-arm, image: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: macos-aarch64, os: macos-latest }
          - { name: windows-x86_64, os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v5
        if: ${{ !matrix.image }}
        with:
          python-version: "3.10"
      - if: ${{ matrix.image }}
        run: echo /opt/python/cp310-cp310/bin >> "$GITHUB_PATH"
      - name: The command, and the prefix of C libraries
        env:
          NAME: shadewright-${{ matrix.name }}
        run: |
          mkdir dist
          cargo xtask install "$NAME"
          cp LICENSE-* "$NAME"
          tar czf "dist/$NAME-prefix.tar.gz" "$NAME"
          tar czf "dist/$NAME.tar.gz" LICENSE-* -C "$NAME/bin" "shadewright${{ runner.os == 'Windows' && '.exe' || '' }}"
      - name: The wheel
        run: |
          python -m pip install --upgrade pip
          python -m pip wheel --no-deps --wheel-dir dist --config-settings "build-args=--compatibility pypi" ./crates/python
          python -m pip install pytest dist/*.whl
          python -m pytest --import-mode importlib crates/python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: The crates
        run: cargo package --locked --workspace --exclude shadewright-xtask --exclude shadewright-bindgen
      - name: The npm package and the playground, which serve every system
        working-directory: web
        run: |
          mkdir ../dist
          npm ci && npm run build && npm run build-page
          npm pack --workspace package --pack-destination ../dist
          tar czf ../dist/shadewright-playground.tar.gz -C playground/dist .
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
