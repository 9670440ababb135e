cases:
  - name: one task, right at once
    steps:
      - builder: spec.met
    expect:
      trace: [work.start, plan.ready, spec.met, LOOP_COMPLETE]
      turns: 2

  - name: the builder sends the work on each way
    replies:
      builder: [work.resume, replan, plan.ready, phase.next, spec.met]
    expect:
      trace: [..., work.resume, replan, plan.ready, plan.ready, phase.next, plan.ready, spec.met, LOOP_COMPLETE]

  - name: a silent builder approves nothing
    replies:
      builder: {}
    expect: {ending: consecutive_failures, hat: builder, never: [spec.met]}

  - name: the ceremony's refusal reaches the builder
    replies:
      builder: spec.met
      ceremony: [{exit: 1, output: no DONE line for T2}, LOOP_COMPLETE]
    expect:
      trace: [..., spec.met, ceremony.failed, ..., spec.met, LOOP_COMPLETE]

  - name: so does a gate's
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      builder: spec.met
      /gates: [{fail: TestSum failed}, pass]
    expect:
      trace: [..., spec.met, ceremony.failed, ..., spec.met, LOOP_COMPLETE]

  - name: refusals are bounded
    params: {max_ceremonies: 2}
    replies:
      builder: spec.met
      ceremony: {exit: 1}
    expect: {exit: 2, hat: ceremony, never: [LOOP_COMPLETE]}
