anchors:
  - &port {name: test_port, kind: edited, status: declared, why: The spec moves it, old: port == 80, new: port == 443}
  - &host {name: test_host, kind: removed, status: approved, why: It is gone}
  - &declared {exit: 4, output: {test_changes: [*port, *host]}}
  - &asked {exit: 5, output: {test_changes: [*port, *host]}}

cases:
  - name: a proof that holds costs no turn
    expect: {trace: [task.start, builder.done, proof.passed, LOOP_COMPLETE], turns: 1}

  - name: one that does not goes back
    steps: [proof: {exit: 1, output: {summary: test_port fails}}]
    expect: {trace: [..., proof.failed, builder.done, proof.passed, ...], shown: {builder: test_port fails}}

  - name: the reviewer sees the old test, the new one and the reason, and what it saw is approved
    steps: [proof: *declared, proof_judge: proof.approved]
    expect:
      trace: [..., proof.declared, proof.approved, proof.recorded, proof.passed, ...]
      shown: {proof_judge: [port == 80, port == 443, The spec moves it], proof_record: [--by=reviewer, port == 443]}

  - name: the reviewer's refusal reaches the builder
    steps: [proof: *declared, proof_judge: {proof.refused: The spec says 80}]
    expect: {never: [proof_record], shown: {builder: The spec says 80}}

  - name: a silent reviewer approves nothing, and a person is asked
    steps: [proof: *declared, proof_judge: {times: 5}, proof_owner: proof.allowed]
    expect: {shown: {proof_record: --by=person}}

  - name: a person's decision is theirs even under --auto
    auto: true
    steps: [proof: *asked]
    expect:
      ending: waiting
      never: [proof_judge]
      shown: {proof_owner: "why: The spec moves it\n  diff:\n    -port == 80\n    +port == 443"}

  - name: a person refuses
    steps: [proof: *asked, proof_owner: {proof.refused: Keep it}]
    expect: {shown: {builder: Keep it}}

  - name: the params reach the command
    params: {test_command: make all, ignore_tests: ["adds 1, 2", b], checks: [make lint]}
    expect: {shown: {proof: [--command=make all, "--ignore=adds 1, 2 --ignore=b", -- make lint]}}
