defaults:
  replies:
    experimenter: cause.confirmed
    fixer: fix.made
    verifier: fix.verified

cases:
  - name: the first cause is the right one
    expect:
      trace: [debug.start, cause.proposed, cause.confirmed, fix.made, fix.verified, DEBUG_COMPLETE]

  - name: any later hat may refute the cause
    replies:
      experimenter: [cause.refuted, cause.confirmed]
      fixer: [cause.refuted, fix.made]
      verifier: [cause.refuted, fix.rejected, fix.verified]
    expect:
      trace: [..., fix.made, cause.refuted, cause.proposed, ..., fix.rejected, fix.made, fix.verified, DEBUG_COMPLETE]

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
