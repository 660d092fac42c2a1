name: tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install -e ".[test]"
      - run: pytest -n auto --dist worksteal
      - name: Grade the sample class, which needs confinement to work
        if: ${{ !cancelled() && runner.os != 'Windows' }}
        run: grader grade tests/sample_class --out graded
