version: 1
description: The proof of work that the builder commits itself.

inputs:
  whole: {default: false, description: As for parts/prove}

outcomes:
  this.passed: The work is committed, and the proof holds.
  this.failed: It is not, or it does not.
  this.refused: A change to the tests was not approved.

events:
  plan.preserves: {description: The objective adds no behaviour. This does not end your turn.}

hats:
  this:
    use: builtin:parts/prove
    with:
      whole: ${{ inputs.whole }}
      preserves: ${{ times("plan.preserves") > 0 }}
      committed: true
      exclude: ["${{ run.spec_dir }}/progress.txt", "${{ run.spec_dir }}/design*.md", "${{ run.scratchpad }}"]
