defaults:
  replies:
    builder: step.built

cases:
  - name: two steps, one rejected once
    replies:
      critic: [step.rejected, step.ready, change.accepted]
    expect:
      trace: [build.start, step.ready, step.built, step.rejected, step.built, step.ready, step.built, change.accepted, LOOP_COMPLETE]

  - name: the builder and the critic may each send the plan back
    replies:
      builder: [plan.wrong, step.built]
      critic: [plan.wrong, change.accepted]
    expect:
      trace: [build.start, step.ready, plan.wrong, step.ready, step.built, plan.wrong, ..., LOOP_COMPLETE]

  - name: a silent critic accepts nothing
    replies:
      critic: {}
    expect: {ending: consecutive_failures, hat: critic, never: [change.accepted]}

  - name: a failing gate goes to the builder, but not for ever
    params: {max_finishes: 2}
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      critic: change.accepted
      /gates: fail
    expect:
      trace: [..., change.accepted, finish.failed, step.built, ...]
      exit: 2
      hat: finish
