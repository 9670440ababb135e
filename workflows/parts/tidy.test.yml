cases:
  - name: tidying that passes the checks is kept
    expect:
      trace: [..., tidy.start@api tidy, tidy.made, tidy.kept, tidy.done@api, ...]
      shown: {tidy_agent: Remove the dead code of api}

  - name: tidying that breaks a check is undone
    steps:
      - tidy_check: {exit: 1}
    expect:
      trace: [..., tidy_check.failed, tidy.undone, tidy.done, ...]

  - name: so is that of an agent that fails
    steps:
      - tidy_agent: {fail: crashed, times: 5}
    expect:
      trace: [..., tidy_agent.failed, tidy.undone, tidy.done, ...]

  - name: tidying that cannot be undone is not done
    steps:
      - tidy_check: {exit: 1}
      - tidy_undo: {exit: 1}
    expect:
      trace: [..., tidy_undo.failed@api, ...]
      never: [tidy.done]
