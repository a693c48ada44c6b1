name: build

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian 12 sets the oldest glibc that the AppImage runs on. The package tests mount and chroot.
    container:
      image: debian:12
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE" && bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/dist/*

  slow-tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      options: --privileged # The AArch64 tests mount binfmt_misc, in a namespace of their own.
    strategy:
      fail-fast: false
      matrix:
        preset: [asan, aarch64]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: bash dev test ${{ matrix.preset }}
      - if: matrix.preset == 'aarch64'
        run: bash dev package aarch64 && bash dev test-packages -k aarch64

  windows:
    runs-on: windows-2022
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: jurplel/install-qt-action@v4
        with:
          version: 6.8.3
          modules: qtcharts
      - name: Build and test
        shell: cmd
        run: |
          set VCPKG_ROOT=%VCPKG_INSTALLATION_ROOT%
          cmake --preset msvc && cmake --build --preset msvc && ctest --preset msvc
      - name: Package
        shell: cmd
        run: |
          mkdir portable && copy build\msvc\bin\threadlat.exe portable && copy build\msvc\bin\threadlat-gui.exe portable
          copy LICENSE portable && windeployqt --no-translations portable\threadlat-gui.exe
      - uses: actions/upload-artifact@v4
        with:
          name: windows-portable
          path: portable
