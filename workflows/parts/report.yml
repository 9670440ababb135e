version: 1
description: Saves the scratchpad as a report, and replaces nobody's file.

inputs:
  path: {description: "Where to save it. If that file exists, the report gets a number: NAME-2.md"}

outcomes:
  this.saved: The report is saved. The payload is its path.
  this.refused: The scratchpad is empty, or the file cannot be written. The payload says which.

hats:
  this:
    description: Saves the report
    max_activations: 3
    announce: Saving the report as ${{ inputs.path }}, numbered if that is taken
    run:
      command: [ralph, tools, archive, --, "${{ run.scratchpad }}", "${{ inputs.path }}"]
      ok: this.saved
      fail: this.refused

example:
  hats:
    auditor:
      triggers: [task.start, audit.refused]
      publishes: [audit.written]
      writes: []
      instructions: List the licence of each dependency in the scratchpad.
    audit:
      use: builtin:parts/report
      triggers: [audit.written]
      with: {path: docs/licences.md}
      topics: {this.saved: LOOP_COMPLETE}
