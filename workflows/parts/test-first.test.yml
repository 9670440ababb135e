defaults:
  prompt_path: spec.md
  replies: {builder: code.written}
  payloads:
    runner.unknown: {summary: no test runner found}
    runner.missing: {summary: no test runner found}
    tests.red: {summary: red, evidence: [{command: go test ./...}]}

cases:
  - name: red is proved before any code
    expect:
      trace: [..., tests.written, tests.red, code.written, tests.green, gates.passed, LOOP_COMPLETE]
      shown:
        test_writer: The task is `spec.md`.
        prove_red: --contracts spec.md
        builder: go test ./...
        test_gate: test green

  - name: tests that pass at once, or are disputed, go back to their writer
    steps: [prove_red: red.refused, builder: test.disputed]
    expect: {trace: [..., red.refused, tests.written, tests.red, test.disputed, tests.written, tests.red, code.written, ...]}

  - name: each gate sends the builder back
    steps: [test_gate: gate.refused, proof: {exit: 1}]
    expect: {turns: 4}

  - name: a new project has no runner yet
    steps:
      - prove_red: runner.missing
      - name_runner: runner.wanted
      - prove_red: runner.missing
      - name_runner: {runner.named: make check}
    expect: {shown: {prove_red: --command make check}}

  - name: the command that was given for the baseline holds
    steps: [baseline: runner.unknown, ask_runner: {runner.given: make check}]
    expect: {shown: {prove_red: --command make check}}

  - name: with no runner for the baseline, no test is written
    steps: [baseline: runner.unknown, ask_runner: runner.none, baseline_again: {exit: 3}]
    expect: {ending: failed, turns: 0}

  - name: a task's changed tests need approval, and what is refused goes back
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
    expect: {trace: [..., proof.refused, ..., code.written, ..., proof.failed, ..., code.written, ...]}

  - name: work with no contract goes straight to the builder
    steps: [read_contracts: contracts.none]
    expect: {never: [test_writer], shown: {builder: It adds no behaviour}}

  - name: a malformed contract goes to the test writer
    steps: [read_contracts: red.refused]
    expect: {trace: [..., red.refused, tests.written, ...]}
