name: release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch: # Builds and tries everything, and publishes nothing.

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # Debian 12 sets the oldest glibc that the AppImage runs on. The package tests mount and chroot.
    container:
      image: debian:12
      options: --privileged
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - name: Check that the tag is the project's version
        if: github.event_name == 'push'
        run: grep -F "project(threadlat VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: ./dev test
      - name: Build all four packages
        run: |
          ./dev package
          MSI_VERSION=0.0.1 MSI_FOLDER="$PWD/build/older" ./dev package msi
      - name: Test them, and the upgrade from the package without the window
        run: |
          QT_WINDOWS_PREFIX='' ./dev package msi
          THREADLAT_RELEASE=1 ./dev test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/dist/*.AppImage
            build/dist/*-x64.msi
            build/dist/*-x64.zip
            build/dist/*-aarch64.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: older
          path: build/older/threadlat-0.0.1-x64.msi
          if-no-files-found: error

  try-on-windows:
    needs: package
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - name: Install, measure, press Run, draw, upgrade and remove; then try the zip
        shell: pwsh
        run: >-
          installer/windows/try-on-windows.ps1 -Package (Get-Item packages/*.msi) -Older (Get-Item older/*.msi)
          -Zip (Get-Item packages/*.zip)
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: windows-trial
          path: |
            windows.*
            installer.log

  try-on-arm:
    needs: package
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Measure every test, and check the headlines
        run: |
          tar --extract --strip-components=1 --file threadlat-*-aarch64.tar.gz
          ./threadlat --batch --tests all --save arm.threadlat
          ./threadlat show arm.threadlat --json | jq --exit-status '.headlines | length >= 6'

  ask-every-question:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows-2025
            unpack: 7z x threadlat-*-x64.zip && mv threadlat-*-x64 app
            program: app/threadlat.exe
          - system: windows-11-arm
            unpack: 7z x threadlat-*-x64.zip && mv threadlat-*-x64 app
            program: app/threadlat.exe
          - system: ubuntu-24.04
            unpack: >-
              sudo apt-get update && sudo apt-get install -y libegl1 libopengl0 libglx0 libsm6 &&
              mv threadlat-*.AppImage app.AppImage && chmod +x app.AppImage
            program: ./app.AppImage
          - system: ubuntu-24.04-arm
            unpack: mkdir app && tar --extract --strip-components=1 --directory app --file threadlat-*-aarch64.tar.gz
            program: app/threadlat
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: ${{ matrix.unpack }}
      - run: python tools/ask_every_question.py answers "$PWD/${{ matrix.program }}"
      - name: Draw each card
        if: ${{ !cancelled() && matrix.system != 'ubuntu-24.04-arm' }} # That package has no window.
        run: for saved in answers/*.threadlat; do ${{ matrix.program }} plot "$saved" -o "${saved%.*}.png"; done
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: answers-${{ matrix.system }}
          path: answers

  publish:
    if: github.event_name == 'push'
    needs: [try-on-windows, try-on-arm, ask-every-question]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum threadlat-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" threadlat-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
