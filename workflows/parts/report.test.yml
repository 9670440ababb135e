cases:
  - name: a report that cannot be saved goes back to its writer
    steps: [audit: audit.refused]
    expect:
      trace: [task.start, audit.written, audit.refused, audit.written, LOOP_COMPLETE]
      shown: {audit: docs/licences.md}

  - name: but not for ever
    replies: {audit: audit.refused}
    expect: {ending: max_activations, hat: audit, turns: 4}
