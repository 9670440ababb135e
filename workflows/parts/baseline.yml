version: 1
description: Notes how the tests stand before any work, and asks how to run them if it cannot tell.

outcomes:
  baseline.taken: Later checks are held to these results. Tests that fail already are not blamed on the work.

params:
  test_command: {default: "", description: The command that runs the tests. Empty detects it}
  junit: {default: "", description: "A glob of the JUnit XML files that test_command writes, if ralph cannot read its output"}

hats:
  baseline:
    run:
      command: &baseline
        [ralph, tools, test, baseline,
         --command, '${{ latest("runner.given") ?? params.test_command }}', --junit, "${{ params.junit }}"]
      ok: baseline.taken
      exits: {3: runner.unknown}

  ask_runner:
    triggers: [runner.unknown]
    ask:
      question: "This project has tests, but ${{ event.payload.summary }}"
      choices:
        runner.given: Run the tests with the command given as the answer's text
        runner.none: Stop
      auto: runner.none

  baseline_again:
    triggers: [runner.given, runner.none]
    announce: If no runner is found, continue with --param test_command=COMMAND.
    run: {command: *baseline, ok: baseline.taken}

example:
  hats:
    tests: {use: builtin:parts/baseline, triggers: [task.start]}
    finish: {triggers: [baseline.taken], publish: LOOP_COMPLETE}
