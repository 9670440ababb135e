version: 1
description: Checks that the work leaves no stub and loses no test. Put parts/baseline before the work.

inputs:
  tests:
    description: "`check` holds the tests that passed before. `green` also holds those that were proved red"
    default: check
  exclude: {description: A glob of files that are not part of the work, default: .planning}

outcomes:
  this.green: Both gates hold.
  this.refused: One does not. The payload is what ralph saw, for the agent that must mend it.

hats:
  gates:
    fail: this.refused
    steps:
      this_stub_gate:
        run: {command: [ralph, tools, stubs, --exclude, "${{ inputs.exclude }}"], ok: this.no_stubs}
      this_test_gate:
        # Tests that were proved red may not be edited until they have gone green, even so.
        run: {command: [ralph, tools, test, "${{ inputs.tests }}", --allow-edits], ok: this.green}

example:
  hats:
    work:
      triggers: [task.start]
      steps:
        baseline: {run: ralph tools test baseline}
        builder: {triggers: [check.refused], max_activations: 5, instructions: Do what the objective asks.}
        check: {use: builtin:parts/check}
        finish: {publish: LOOP_COMPLETE}
