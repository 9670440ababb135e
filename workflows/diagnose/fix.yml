version: 1
description: Makes the confirming tests pass with the smallest fix. A test that the fixer disputes goes to a judge.

inputs:
  writes: {description: What the fixer may change}

outcomes:
  fix.written: The fix and its report are written. What is refused comes back as gate.refused, or from `proof`.

params:
  max_fix_iterations: {default: 10, description: Turns for the fixer}

events:
  fix.written: {description: The fix and its report are written. ralph now runs the tests and its proof.}
  test.disputed: {description: "A confirming test is wrong. Say which, and why."}
  test.judged: {description: "The test is mended, or stands. Say which."}

hats:
  prove_red:
    triggers: [test.judged]
    run:
      command: [ralph, tools, test, red, --named-only, --strong, '${{ latest("tests.confirming") }}',
                --command, '${{ latest("runner.given") ?? params.test_command }}', --junit, "${{ params.junit }}"]
      ok: tests.red
      fail: test.disputed

  fixer:
    triggers: [tests.red, gate.refused, proof.failed, proof.refused]
    publishes: [fix.written, test.disputed]
    max_activations: ${{ params.max_fix_iterations }}
    announce: {file: builtin:prompts/why.md}
    writes: ${{ inputs.writes }}
    instructions:
      - {file: builtin:diagnose/fixer.md}
      - {file: builtin:prompts/code.md}
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}

  test_judge:
    triggers: [test.disputed]
    publishes: [test.judged]
    max_activations: 3
    writes: ["**", "!.planning"]
    instructions: {file: builtin:diagnose/test_judge.md}
