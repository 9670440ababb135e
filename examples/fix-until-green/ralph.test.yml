cases:
  - name: tests that pass need no agent
    expect: {trace: [work.start, LOOP_COMPLETE], turns: 0}

  - name: a person grants more tries
    params: {tries: 1}
    steps:
      - tests: {tests.red: want this but got that, times: 2}
      - stuck: fix.retry
    expect:
      trace: [..., fixer.exhausted, fix.retry, fix.done, LOOP_COMPLETE]

  - name: with nobody there, the run stops
    auto: true
    replies:
      tests: tests.red
      abandon: {exit: 1}
    expect: {ending: failed, hat: abandon, turns: 3}
