defaults:
  replies: {builder: build.done}

cases:
  - name: accepted at once
    steps:
      - reviewer: spec.met
    expect:
      trace: [work.start, build.done, proof.passed, spec.met, LOOP_COMPLETE]
      turns: 2

  - name: the reviewer sends back the code, then the plan
    replies:
      reviewer: [work.resume, replan, spec.met]
    expect:
      trace: [..., work.resume, build.done, proof.passed, replan, build.done, proof.passed, spec.met, LOOP_COMPLETE]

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

  - name: the plan says that the work adds no behaviour
    replies: {builder: {emit: [plan.preserves, build.done]}, reviewer: spec.met}
    expect: {shown: {proof: --preserves=true --committed=true}}
