name: cr
description: Analyse a repository's architecture with cr, and gate the build on the result.
inputs:
  path:
    description: The repository or folder to analyse.
    default: .
  db:
    description: The graph's file, or the address of a Neo4j server.
    default: .coderadius/graph.db
  gate:
    description: Options for `cr coverage`, such as `--max-review 10`. Without any, nothing fails.
    default: ""
runs:
  using: composite
  steps:
    - id: names
      shell: bash
      run: |
        source=$(cd "$GITHUB_ACTION_PATH" && find Cargo.lock crates extractors queries -type f -exec cksum {} + | sort | cksum)
        echo "build=cr-$RUNNER_OS-$RUNNER_ARCH-${source%% *}" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/cr/bin" >> "$GITHUB_PATH"
    - id: binary
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cr
        key: ${{ steps.names.outputs.build }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/crates/cli" --root "$RUNNER_TEMP/cr"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cr-cache
        key: summaries-${{ steps.names.outputs.build }}-${{ github.sha }}
        restore-keys: summaries-${{ steps.names.outputs.build }}-
    - shell: bash
      env:
        CR_DB: ${{ inputs.db }}
        CR_CACHE: ${{ runner.temp }}/cr-cache
        ANALYSED: ${{ inputs.path }}
        GATE: ${{ inputs.gate }}
      run: |
        cr analyze code "$ANALYSED"
        read -ra gate <<< "$GATE"
        cr coverage --format markdown "${gate[@]}" >> "$GITHUB_STEP_SUMMARY" || true
        cr coverage --format github "${gate[@]}"
