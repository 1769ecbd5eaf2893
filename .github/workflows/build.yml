name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle starts only where glibc is at least as new as the builder's.
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's libraries and a virtual screen
        if: runner.os == 'Linux'
        run: >-
          sudo apt-get update && sudo apt-get install -y xvfb xdotool ffmpeg libegl1 libgl1 libxkbcommon-x11-0
          libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0
      - name: Install NSIS, for the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress -y
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - name: Test
        run: python packaging/launch.py test
      - name: Build and try the bundle
        run: python packaging/launch.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: gmm-studio-${{ matrix.system }}
          path: dist/gmm-studio-*
