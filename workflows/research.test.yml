cases:
  - name: a gap is filled in a second round
    replies:
      editor: [gaps.found, answer.ready]
    expect:
      trace: [research.start, evidence.ready, gaps.found, evidence.ready, answer.ready, RESEARCH_COMPLETE]
      shown: {editor: round 2 of}

  - name: rounds are bounded
    params: {max_rounds: 2}
    replies:
      editor: gaps.found
    expect: {exit: 2, hat: researcher, turns: 4}

  - name: a report that cannot be saved goes back
    replies:
      editor: answer.ready
      report: [report.refused, RESEARCH_COMPLETE]
    expect:
      trace: [..., answer.ready, report.refused, answer.ready, RESEARCH_COMPLETE]

  - name: a failing gate stops the run and spends no turn
    set: {backpressure.gates: [{name: tests, command: make test}]}
    replies:
      editor: answer.ready
      /gates: fail
    expect: {exit: 1, hat: report, turns: 2}
