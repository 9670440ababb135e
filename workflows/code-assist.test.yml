defaults:
  replies:
    planner: step.ready
    builder: step.built

cases:
  - name: two steps, one rejected once
    replies:
      critic: [step.rejected, step.ready, change.accepted]
    expect:
      trace: [build.start, step.ready, step.built, proof.passed, step.rejected, step.built, proof.passed,
              step.ready, step.built, proof.passed, change.accepted, whole.passed, LOOP_COMPLETE]

  - name: the builder and the critic may each send the plan back
    replies:
      builder: [plan.wrong, step.built]
      critic: [plan.wrong, change.accepted]
    expect:
      trace: [build.start, step.ready, plan.wrong, step.ready, step.built, proof.passed, plan.wrong, ..., LOOP_COMPLETE]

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
      trace: [..., change.accepted, whole.passed, finish.failed, step.built, ...]
      exit: 2
      hat: finish

  - name: a task's changed tests need approval, and what is refused goes back
    replies: {critic: change.accepted}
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
    expect: {trace: [..., proof.refused, ..., step.built, ..., proof.failed, ..., step.built, ...]}

  - name: so it is in the proof of the whole
    replies: {critic: change.accepted}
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
    expect: {trace: [..., whole.refused, ..., step.built, ..., whole.failed, ..., step.built, ...]}

  - name: the plan says that the work adds no behaviour
    replies: {planner: {emit: [plan.preserves, step.ready]}, critic: change.accepted}
    expect: {shown: {whole: --preserves=true --committed=true}}
