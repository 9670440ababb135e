cases:
  - name: with no runner the work goes on
    steps:
      - baseline: {exit: 3}
    expect:
      trace: [task.start, baseline.taken, builder.done, LOOP_COMPLETE]

  - name: tests that cannot run stop the run before any turn
    steps:
      - baseline: {exit: 1, output: {summary: the tests did not run}}
    expect: {exit: 1, turns: 0, detail: the tests did not run}
