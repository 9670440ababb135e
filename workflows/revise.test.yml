defaults:
  payloads:
    change.made: {reply: It is oak now., commit: Use oak}
  replies:
    reviser: change.made
    reviewer: change.approved

cases:
  - name: the change is proved and reviewed before it is committed, and the reply ends the run
    expect:
      trace: [work.start, change.made, proof.passed, diff.done, change.approved, commit.done, LOOP_COMPLETE]
      detail: It is oak now.

  - name: work that was not to be committed is not
    params: {commit: false}
    steps: [reviser: {emit: [plan.preserves, change.made]}]
    expect: {never: [commit]}

  - name: every refusal goes back to the reviser
    params: {max_attempts: 9}
    set: {backpressure.gates: [make lint]}
    steps:
      - proof: {exit: 1}
      - reviewer: change.rejected
      - commit: {exit: 1}
      - /gates: {fail: unused import}
    expect:
      trace: [..., proof.failed, ..., change.rejected, ..., commit.refused, ..., finish.failed, ..., LOOP_COMPLETE]

  - name: attempts are bounded
    params: {max_attempts: 2}
    replies: {reviewer: change.rejected}
    expect: {exit: 2, hat: reviser, never: [commit]}

  - name: a changed test needs approval
    steps:
      - proof: &declared {exit: 4, output: {test_changes: []}}
      - proof_judge: proof.refused
      - proof: *declared
      - proof_judge: {fail: crashed, times: 5}
      - proof_owner: proof.refused
      - proof: {exit: 5, output: {test_changes: []}}
      - proof_owner: proof.allowed
      - proof: *declared
      - proof_judge: proof.approved
    expect: {trace: [..., proof.refused, change.made, ..., proof.passed, ..., LOOP_COMPLETE]}
