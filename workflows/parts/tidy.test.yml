cases:
  - name: tidying that passes the checks is kept
    expect:
      trace: [..., tidy.start@api tidy, tidy.made, tidy_check.passed, tidy.kept, tidy.done@api, ...]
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

  - name: tidying whose changes to tests are refused is undone
    steps:
      - tidy_check: &declared {exit: 4, output: {test_changes: []}}
      - tidy_check_judge: tidy_check.approved
      - tidy_check: *declared
      - tidy_check_judge: {fail: crashed, times: 5}
      - tidy_check_owner: tidy_check.allowed
      - tidy_check: &asked {exit: 5, output: {test_changes: []}}
      - tidy_check_owner: tidy_check.refused
    expect: {trace: [..., tidy_check.refused, tidy.undone, ...]}

  - name: whoever refuses them
    steps: [tidy_check: *declared, tidy_check_judge: tidy_check.refused]
    expect: {trace: [..., tidy_check.refused, tidy.undone, ...]}

  - name: tidying that loses a test is undone, though nothing broke
    steps: [tidy_check: {output: {vanished: [test_adds]}}]
    expect: {trace: [..., tidy_check.passed, tidy.undone, ...]}
