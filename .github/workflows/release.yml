# A tag such as v0.1.0 makes a draft release: the binary and a VSIX for each platform, the crate,
# and the Emacs package.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  platform:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: linux-x64, binary: life-ls }
          - { runner: ubuntu-24.04-arm, target: linux-arm64, binary: life-ls }
          - { runner: macos-15-intel, target: darwin-x64, binary: life-ls }
          - { runner: macos-15, target: darwin-arm64, binary: life-ls }
          - { runner: windows-latest, target: win32-x64, binary: life-ls.exe }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: ${{ matrix.binary }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup update stable --no-self-update
      - name: Build, check and pack the binary
        run: |
          built=$(scripts/build-dist)
          cp "$built" .
          mkdir dist
          tar -czf "dist/life-ls-$TARGET.tar.gz" LICENSE-APACHE LICENSE-MIT "$BINARY"
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run dist -- --binary "../../$BINARY" --out ../../dist --target "$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: platform
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: sudo apt-get update && sudo apt-get install --yes emacs-nox
      - run: rustup update stable --no-self-update
      - run: make dist-portable
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
