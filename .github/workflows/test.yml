name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]  # the oldest that the course takes, and the newest
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      UV_PYTHON_PREFERENCE: only-system  # the one that setup-python installs
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # the update is tested on earlier releases' lessons
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - name: Install Chromium
        run: |
          uv run playwright install --with-deps chromium
          uv run python - >> "$GITHUB_ENV" <<'PYTHON'
          from playwright.sync_api import sync_playwright
          with sync_playwright() as playwright:
              print(f"CHROMIUM={playwright.chromium.executable_path}")
          PYTHON
      - run: uv run pytest --full --require-browser
      - run: uv run ruff check
      - run: uv run ruff format --check
      - run: uv run mypy
