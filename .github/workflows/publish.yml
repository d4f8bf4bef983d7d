# Publishes the page from main, and attaches binaries and wheels to a release for each tag like v1.2.3.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    if: github.ref_type == 'branch'
    runs-on: ubuntu-latest
    concurrency: page
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: web/build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: web/dist
      - id: deploy
        uses: actions/deploy-pages@v5

  binary:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: |
          name=hedgewalk-$GITHUB_REF_NAME-$(rustc --print host-tuple)
          cargo install --locked --no-track --path . --root "$name"
          cp README.md LICENSE-MIT LICENSE-APACHE NOTICE "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # pip would tag the wheel for this one Linux. maturin finds the oldest that it runs on.
      - run: |
          python -m pip install --constraint python/requirements.txt maturin
          maturin build --release --locked --manifest-path python/Cargo.toml --out .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: |
            hedgewalk-*.tar.gz
            hedgewalk-*.whl
          if-no-files-found: error

  release:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz ./*.whl
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
