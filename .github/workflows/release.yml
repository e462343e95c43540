# A tag such as v1.2.3 builds the addon on every platform, tries it there, and publishes the packages.
# Started by hand, it does everything but publish.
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
          # The oldest Ubuntu on offer, since its glibc becomes the oldest that the addon runs on.
          - { platform: linux-x64-gnu, runner: ubuntu-22.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-22.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64-msvc, runner: windows-2022 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Build the addon, and implement the demo with it
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: npm run demo
      - name: Build the addon on Alpine, and implement the demo with it
        if: ${{ endsWith(matrix.platform, '-musl') }}
        # A shared library cannot link musl statically, which is Rust's default.
        run: |
          docker run --rm --volume "$PWD:/src" --workdir /src \
            --env RUSTFLAGS="-C target-feature=-crt-static" --env ARTK_BROWSER=/usr/bin/chromium \
            rust:1-alpine sh -c "apk add --no-cache build-base chromium nodejs npm && npm run demo"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: artk-autogen.node
          if-no-files-found: error

  publish:
    needs: [check, build]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/addons
      - run: node scripts/release.mjs "$RUNNER_TEMP/addons" "$RUNNER_TEMP/packages"
      - name: Publish the platform packages, and then the one that depends on them
        if: ${{ github.event_name == 'push' }}
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version=$(node --print "require('./package.json').version")
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "the tag is $GITHUB_REF_NAME, and package.json has version $version" >&2
            exit 1
          fi
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for folder in "$RUNNER_TEMP"/packages/platforms/* "$RUNNER_TEMP/packages/main"; do
            name=$(node --print "require('$folder/package.json').name")
            # A second run carries on where a failed one stopped.
            if [ -z "$(npm view "$name@$version" version 2>/dev/null)" ]; then
              npm publish "$folder" --access public
            fi
          done
