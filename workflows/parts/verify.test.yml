cases:
  - name: a failed check goes back to the builder
    params: {checks: [make lint], ignore_tests: [TestOld, TestFlaky]}
    steps:
      - check: {exit: 1}
    expect:
      trace: [task.start, baseline.taken, builder.done, check.failed, builder.done, check.passed, LOOP_COMPLETE]
      shown: {check: [make build, make lint, --tests=true, "--ignore=TestOld,TestFlaky"]}

  - name: having nothing to run is no failure
    params: {tests: false}
    steps:
      - check: {exit: 3}
    expect: {turns: 1, never: [baseline], shown: {check: --tests=false}}
