defaults:
  replies:
    planner: plan.ready
    builder: build.done

cases:
  - name: one task, accepted at once
    steps:
      - planner: {emit: [scaffold.done, plan.ready]}
      - builder: {emit: [tests.passing, build.done]}
      - reviewer: spec.met
    expect:
      trace: [work.start, scaffold.done, plan.ready, tests.passing, build.done, spec.met, LOOP_COMPLETE]
      turns: 3

  - name: the reviewer sends the work on each way
    replies:
      reviewer: [work.resume, replan, plan.ready, phase.next, spec.met]
    expect:
      trace: [..., work.resume, build.done, replan, plan.ready, ..., phase.next, plan.ready, ..., LOOP_COMPLETE]

  - name: no budget starves a long spec
    replies:
      reviewer: [{phase.next: more, times: 20}, spec.met]
    expect: {turns: 63}

  - name: a silent builder is reviewed all the same
    steps:
      - builder: {}
      - reviewer: spec.met
    expect: {turns: 3}

  - name: a silent reviewer approves nothing
    replies:
      reviewer: {}
    expect: {ending: consecutive_failures, hat: reviewer, never: [spec.met]}

  - name: the ceremony's refusal reaches the builder
    replies:
      reviewer: spec.met
      ceremony: [{exit: 1, output: no DONE line for T2}, LOOP_COMPLETE]
    expect:
      trace: [..., spec.met, ceremony.failed, ..., spec.met, LOOP_COMPLETE]

  - name: so does a gate's
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      reviewer: spec.met
      /gates: [{fail: TestSum failed}, pass]
    expect:
      trace: [..., spec.met, ceremony.failed, ..., spec.met, LOOP_COMPLETE]

  - name: refusals are bounded
    params: {max_ceremonies: 2}
    replies:
      reviewer: spec.met
      ceremony: {exit: 1}
    expect: {exit: 2, hat: ceremony, never: [LOOP_COMPLETE]}
