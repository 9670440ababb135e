version: 1
description: Runs a task's own Verify command, your checks and the project's tests.

inputs:
  command:
    # The item comes from the journal, so an edit to the plan cannot change its Verify.
    default: "${{ item?.verify_runnable == true ? item.verify : nil }}"
    description: The command to run first. By default it is the Verify of the scope's task, if that has one
  tests: {default: "${{ params.tests }}", description: Whether to run the project's tests}

outcomes:
  this.passed: Every check passed. With none to run, the report calls the work unverified.
  this.failed: A check failed. The payload has its `summary` and `output`.

params:
  checks: {default: [], description: "Commands that must pass, such as a build and a linter"}
  tests: {default: true, description: Hold the project's tests to how they stood before the work}
  ignore_tests: {default: [], description: Tests that may fail or vanish}

hats:
  this:
    description: Runs the checks, and sees that no test is lost
    run:
      command:
        - ralph
        - tools
        - verify
        - --tests=${{ inputs.tests }}
        - --ignore=${{ join(params.ignore_tests, ",") }}
        - --
        - ${{ inputs.command }}
        - ${{ params.checks }}
      ok: this.passed
      exits: {3: this.passed}

example:
  hats:
    outline:
      triggers: [task.start]
      steps:
        baseline: {use: builtin:parts/quiet-baseline, when: params.tests}
        builder: {triggers: [check.failed], max_activations: 3, instructions: Meet the objective.}
        check: {use: builtin:parts/verify, with: {command: make build}}
        finish: {publish: LOOP_COMPLETE}
