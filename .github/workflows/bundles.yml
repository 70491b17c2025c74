# Builds the Windows installer and the macOS disk image, each after its self-test. It has not been run.
name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python packaging/start.py bundle
      - name: Make the installer
        if: runner.os == 'Windows'
        run: iscc packaging\windows\whichway.iss
      - name: Make the disk image
        if: runner.os == 'macOS'
        run: hdiutil create -volname Whichway -srcfolder dist/Whichway.app dist/whichway.dmg
      - uses: actions/upload-artifact@v4
        with:
          name: whichway-${{ runner.os }}
          path: |
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error
