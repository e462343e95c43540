# A tag such as v1.2.3 builds the addon on every platform, tries it there, and publishes the packages.
# Started by hand, it does everything but publish. npm trusts this file by its name: see docs/platforms.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-26-intel }
          - { platform: darwin-arm64, runner: macos-26 }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    env:
      # Without it, the C code of the dependencies is built for the runner's own macOS.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      # The glibc that the addon is linked with is the oldest that it runs on. Node 20 itself needs 2.28.
      - name: Build the addon against glibc 2.28
        if: ${{ endsWith(matrix.platform, '-gnu') }}
        run: |
          docker run --rm --volume "$PWD:/src" --workdir /src --volume "$(rustc --print sysroot):/rust:ro" \
            "quay.io/pypa/manylinux_2_28_$(uname -m)" sh -c "PATH=/rust/bin:\$PATH cargo build --locked --release"
          cp target/release/libartk_autogen.so artk-autogen.node
          needed=$(objdump -p artk-autogen.node | grep -o 'GLIBC_2\.[0-9]*' | cut -d. -f2 | sort -n | tail -1)
          echo "the addon needs glibc 2.$needed"
          [ "$needed" -le 28 ]
          echo "ARTK_BUILD=skip" >>"$GITHUB_ENV"
      - name: Implement the demo, building the addon if there is none
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: npm run demo
      - name: Build the addon on Alpine, and implement the demo with it
        if: ${{ endsWith(matrix.platform, '-musl') }}
        run: |
          docker run --rm --volume "$PWD:/src" --workdir /src --env ARTK_BROWSER=/usr/bin/chromium \
            rust:1-alpine sh -c "apk add --no-cache build-base chromium nodejs npm && npm run demo"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: artk-autogen.node
          if-no-files-found: error

  publish:
    needs: [check, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      # npm trades this for the right to publish, so no token is stored.
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          # Trusted publishing needs npm 11.5.1, which comes with Node 24.
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          path: ${{ runner.temp }}/addons
      - run: node scripts/release.mjs "$RUNNER_TEMP/addons" "$RUNNER_TEMP/packages"
      # A package must exist before it can trust a workflow, so the first release is published by hand from these.
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: ${{ runner.temp }}/packages
          overwrite: true
      - name: Publish the platform packages, and then the one that depends on them
        if: ${{ github.event_name == 'push' }}
        run: |
          version=$(node --print "require('./package.json').version")
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "the tag is $GITHUB_REF_NAME, and package.json has version $version" >&2
            exit 1
          fi
          for folder in "$RUNNER_TEMP"/packages/platforms/* "$RUNNER_TEMP/packages/main"; do
            name=$(node --print "require('$folder/package.json').name")
            # A second run carries on where a failed one stopped.
            if [ -z "$(npm view "$name@$version" version 2>/dev/null)" ]; then
              npm publish "$folder"
            fi
          done
