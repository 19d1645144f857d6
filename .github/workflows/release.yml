# docs/platforms.md says what must be set up once on PyPI and GitHub.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: The tag is the package's version, and the changelog has it
        run: |
          version=${GITHUB_REF_NAME#v}
          grep -Fx "__version__ = \"$version\"" src/fastpoly/__init__.py
          grep '^#' CHANGELOG.md | grep -Fw "$version"

  build:
    needs: version
    uses: ./.github/workflows/build.yml

  # Only these two jobs may ask for an identity token, and they run none of the project's code.
  pypi:
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  site:
    needs: pypi
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    permissions:
      id-token: write
      pages: write
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
