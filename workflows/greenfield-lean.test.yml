defaults:
  replies: {planner: plan.ready}

cases:
  - name: one task, right at once
    steps:
      - builder: spec.met
    expect:
      trace: [work.start, plan.ready, spec.met, whole.passed, LOOP_COMPLETE]
      turns: 2

  - name: the builder sends the work on each way
    replies:
      builder: [work.resume, replan, plan.ready, phase.next, spec.met]
    expect:
      trace: [..., work.resume, replan, plan.ready, proof.passed, plan.ready, proof.passed,
              phase.next, plan.ready, proof.passed, spec.met, whole.passed, LOOP_COMPLETE]

  - name: a silent builder approves nothing
    replies:
      builder: {}
    expect: {ending: consecutive_failures, hat: builder, never: [spec.met]}

  - name: the ceremony's refusal reaches the builder
    replies:
      builder: spec.met
      ceremony: [{exit: 1, output: no DONE line for T2}, LOOP_COMPLETE]
    expect:
      trace: [..., whole.passed, ceremony.failed, ..., spec.met, whole.passed, LOOP_COMPLETE]

  - name: so does a gate's
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      builder: spec.met
      /gates: [{fail: TestSum failed}, pass]
    expect:
      trace: [..., whole.passed, ceremony.failed, ..., spec.met, whole.passed, LOOP_COMPLETE]

  - name: refusals are bounded
    params: {max_ceremonies: 2}
    replies:
      builder: spec.met
      ceremony: {exit: 1}
    expect: {exit: 2, hat: ceremony, never: [LOOP_COMPLETE]}

  - name: a task's changed tests need approval, and what is refused goes back
    replies: {builder: [{emit: [plan.ready], times: 4}, spec.met]}
    steps:
      - proof: &declared {exit: 4, output: {test_changes: []}}
      - proof_judge: proof.approved
      - proof: *declared
      - proof_judge: {fail: crashed, times: 5}
      - proof_owner: proof.allowed
      - proof: &asked {exit: 5, output: {test_changes: []}}
      - proof_owner: proof.refused
      - proof: *declared
      - proof_judge: proof.refused
      - proof: {exit: 1}
    expect: {trace: [..., proof.refused, ..., plan.ready, ..., proof.failed, ..., plan.ready, ...]}

  - name: so it is in the proof of the whole
    replies: {builder: spec.met}
    steps:
      - whole: *declared
      - whole_judge: whole.approved
      - whole: *declared
      - whole_judge: {fail: crashed, times: 5}
      - whole_owner: whole.allowed
      - whole: *asked
      - whole_owner: whole.refused
      - whole: *declared
      - whole_judge: whole.refused
      - whole: {exit: 1}
    expect: {trace: [..., whole.refused, ..., spec.met, ..., whole.failed, ..., spec.met, ...]}

  - name: the plan says that the work adds no behaviour
    replies: {planner: {emit: [plan.preserves, plan.ready]}, builder: spec.met}
    expect: {shown: {whole: --preserves=true --committed=true}}
