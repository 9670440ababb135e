defaults:
  replies:
    experimenter: cause.confirmed
    fixer: fix.made
    verifier: fix.verified

cases:
  - name: the first cause is the right one
    expect:
      trace: [debug.start, cause.proposed, cause.confirmed, fix.made, proof.passed, fix.verified, DEBUG_COMPLETE]

  - name: any later hat may refute the cause
    replies:
      experimenter: [cause.refuted, cause.confirmed]
      fixer: [cause.refuted, fix.made]
      verifier: [cause.refuted, fix.rejected, fix.verified]
    expect:
      trace: [..., fix.made, proof.passed, cause.refuted, cause.proposed, ..., fix.rejected, fix.made, proof.passed, fix.verified, DEBUG_COMPLETE]

  - name: nothing is fixed without a confirmed cause
    params: {max_hypotheses: 2}
    replies:
      experimenter: cause.refuted
    expect: {exit: 2, hat: investigator, never: [fixer]}

  - name: a failing gate goes to the fixer, but not for ever
    params: {max_finishes: 2}
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      /gates: fail
    expect:
      trace: [..., fix.verified, finish.failed, fix.made, ...]
      exit: 2
      hat: finish

  - name: changed tests need approval, and what is refused goes back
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
    expect: {trace: [..., proof.refused, ..., fix.made, ..., proof.failed, ..., fix.made, ...]}
