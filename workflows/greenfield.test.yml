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
      trace: [work.start, scaffold.done, plan.ready, tests.passing, build.done, proof.passed, spec.met, whole.passed, LOOP_COMPLETE]
      turns: 3

  - name: the reviewer sends the work on each way
    replies:
      reviewer: [work.resume, replan, plan.ready, phase.next, spec.met]
    expect:
      trace: [..., work.resume, build.done, proof.passed, replan, plan.ready, ..., phase.next, plan.ready, ..., LOOP_COMPLETE]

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
      trace: [..., whole.passed, ceremony.failed, ..., spec.met, whole.passed, LOOP_COMPLETE]

  - name: so does a gate's
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      reviewer: spec.met
      /gates: [{fail: TestSum failed}, pass]
    expect:
      trace: [..., whole.passed, ceremony.failed, ..., spec.met, whole.passed, LOOP_COMPLETE]

  - name: refusals are bounded
    params: {max_ceremonies: 2}
    replies:
      reviewer: spec.met
      ceremony: {exit: 1}
    expect: {exit: 2, hat: ceremony, never: [LOOP_COMPLETE]}

  - name: a task's changed tests need approval, and what is refused goes back
    replies: {reviewer: spec.met}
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
    expect: {trace: [..., proof.refused, ..., build.done, ..., proof.failed, ..., build.done, ...]}

  - name: so it is in the proof of the whole
    replies: {reviewer: spec.met}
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
    expect: {trace: [..., whole.refused, ..., build.done, ..., whole.failed, ..., build.done, ...]}

  - name: the plan says that the work adds no behaviour
    replies: {planner: {emit: [plan.preserves, plan.ready]}, reviewer: spec.met}
    expect: {shown: {whole: --preserves=true --committed=true}}

  - name: a task is proved before its review, which has the builder's report, and the whole at the end
    replies: {reviewer: spec.met, builder: {build.done: I built T1}}
    expect: {shown: {proof: --whole=false, whole: --whole=true, reviewer: I built T1}}
