# For .github/workflows/ in each repository. It needs:
#   the variable CR_SOURCE, the git URL of your copy of cr;
#   the variable CR_DB, such as bolt+s://graph.example.com, and the secret NEO4J_PASSWORD.
name: Architecture

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# Syncs of one repository run in order.
concurrency: architecture-${{ github.ref }}

jobs:
  architecture:
    runs-on: ubuntu-latest
    env:
      CR_DB: ${{ vars.CR_DB }}
      CR_SOURCE: ${{ vars.CR_SOURCE }}
    steps:
      - uses: actions/checkout@v4
      - name: Install cr
        run: cargo install --locked --git "$CR_SOURCE" cr

      - name: Sync the default branch, and gate it
        if: github.event_name == 'push'
        env:
          NEO4J_PASSWORD: ${{ secrets.NEO4J_PASSWORD }}
        run: |
          cr analyze code .
          cr coverage --repo "$GITHUB_REPOSITORY" --max-disputed 0 --min-share high=80 \
            --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Fail on what this pull request makes worse
        if: github.event_name == 'pull_request'
        env:
          NEO4J_PASSWORD: ${{ secrets.NEO4J_PASSWORD }}
        run: |
          cr coverage --overlay . --baseline --format markdown >> "$GITHUB_STEP_SUMMARY" || test $? = 1
          cr coverage --overlay . --baseline --format github
