cases:
  - name: a gap is filled in a second round
    replies:
      verifier: [gaps.found, review.ready]
    expect:
      trace: [review.start, findings.ready, gaps.found, findings.ready, review.ready, REVIEW_COMPLETE]
      shown: {verifier: round 2 of}

  - name: rounds are bounded
    params: {max_rounds: 2}
    replies:
      verifier: gaps.found
    expect: {exit: 2, hat: reviewer, turns: 4}

  - name: a report that cannot be saved goes back
    replies:
      verifier: review.ready
      report: [report.refused, REVIEW_COMPLETE]
    expect:
      trace: [..., review.ready, report.refused, review.ready, REVIEW_COMPLETE]

  - name: a failing gate stops the run and spends no turn
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      verifier: review.ready
      /gates: fail
    expect: {exit: 1, hat: report, turns: 2}
