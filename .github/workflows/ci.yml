name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The minimum Rust version, on Debian, whose Chromium is an ordinary package.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: apt-get update -qq && apt-get install -y -qq python3-pip
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run
