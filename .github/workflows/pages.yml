# Publishes the course as a website. Under Settings > Pages, set the source to GitHub Actions. Then
# run this from the Actions tab. It never runs by itself, because a site is public even if its
# repository is private.
name: pages
on:
  workflow_dispatch:
    inputs:
      solutions:
        description: Include the solutions, for self-study
        type: boolean
        default: false
permissions:
  contents: read
concurrency:
  group: pages
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install -e .
      - run: grader site "$RUNNER_TEMP/site" ${{ inputs.solutions && '--solutions' || '' }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
