# Copy to .github/workflows/ in the repository that holds your documentation and its docbudget.toml.
# This file passes actionlint, but it has not been run on GitHub.
#
# Set these repository variables:
#   DOCBUDGET_SOURCE   a git URL of docbudget, with a tag: git+https://git.example.com/docbudget@v0.1.0
#   INDEX_DESTINATION  s3://bucket/prefix
#   AWS_ROLE_ARN       a role that can read, list, write and delete there
#   AWS_REGION
name: Publish the documentation index

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      skip_diff:
        description: This is the first release, or its removals are intended
        type: boolean
        default: false

permissions:
  contents: read
  id-token: write

# The last release wins, so runs must not overtake each other.
concurrency: documentation-index

jobs:
  publish:
    runs-on: ubuntu-latest
    env:
      SOURCE: ${{ vars.DOCBUDGET_SOURCE }}
      DESTINATION: ${{ vars.INDEX_DESTINATION }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "docbudget[s3] @ $SOURCE"
      - run: docbudget build --strict
      - run: docbudget check
      - run: docbudget eval queries.jsonl --budget 1200 --fail-under 0.9
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.AWS_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - if: ${{ !inputs.skip_diff }}
        run: docbudget diff "$DESTINATION" .docbudget --fail-on-removed
      - run: docbudget publish "$DESTINATION" --keep 10
