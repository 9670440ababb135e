defaults:
  payloads:
    runner.unknown: {summary: no test runner found}

cases:
  - name: the params say how the tests are run
    params: {test_command: make check, junit: "out/*.xml"}
    expect: {shown: {baseline: --command make check --junit out/*.xml}}

  - name: a person names the test command
    steps: [baseline: runner.unknown, ask_runner: {runner.given: make check}]
    expect: {shown: {ask_runner: no test runner found, baseline_again: --command make check}}

  - name: under --auto, tests that cannot be run stop the run
    auto: true
    steps: [baseline: runner.unknown, baseline_again: {exit: 3}]
    expect: {ending: failed, hat: baseline_again}
