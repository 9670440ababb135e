anchors:
  - &cause {cause: Rounding, location: "sum.go:3", evidence_for: a, evidence_against: b, test: c, likelihood: LOW, obvious: false}
  - &approved {summary: approved in round 1, approved: true, history: ""}
  - &rejected {summary: "not approved (open: F1)", approved: false, history: F1 Hides the symptom}

defaults:
  replies: {confirm_ranking: ranking.accepted, prober: probe.written, fixer: fix.written}
  payloads:
    baseline.taken: {summary: "baseline: 2 passed"}
    case.opened: {summary: totals are a cent short}
    causes.offered: {causes: [*cause, *cause, *cause]}
    causes.ranked: {hypotheses: [{cause: Rounding, test: a}, {cause: Parsing, test: b}, {cause: Locale, test: c}]}
    probe.written: {test: test_rounds}
    probe.red: {evidence: [{tests: [test_rounds]}]}
    proof.passed: {summary: proved}
    fix.history: F1 Hides the symptom
    fix.opinion: {verdict: approve, findings: [], summary: Fine.}
    fix.undecided: *rejected
    fix.revised: {replies: []}
    fix.reported: *approved
    fix.committed: {summary: committed 2 files}

cases:
  - name: with a person at hand, the first confirmation is enough
    steps: [confirm_ranking: ranking.changed, probe: probe.green]
    expect:
      never: [cause.start@H3]
      shown:
        verdicts: ["H1 ELIMINATED: Rounding", "H2 CONFIRMED: Parsing", "H3 UNTESTED: Locale"]
        commit: "fix: totals are a cent short"

  - name: with no runner found, a person names the command, and each proof uses it
    steps:
      - baseline: {runner.unknown: {summary: no test runner found}}
      - ask_runner: {runner.given: make check}
    expect: {shown: {probe@H1: --command make check, prove_red: --command make check}}

  - name: under --auto, no runner means no diagnosis
    auto: true
    steps: [baseline: {runner.unknown: {summary: no test runner found}}, baseline_again: {exit: 3}]
    expect: {exit: 1, never: [investigator]}

  - name: --auto tests every cause that is kept
    auto: true
    params: {max_hypotheses: 2}
    replies: {probe@H2: {probe.red: {evidence: [{tests: [test_parses]}]}}}
    expect: {never: [cause.start@H3], shown: {prove_red: --strong test_rounds test_parses}}

  - name: a test that cannot run confirms nothing, and --auto fails
    auto: true
    replies:
      probe@H1: probe.refused
      prober@H2: probe.impossible
      prober@H3: {fail: crashed}
      no_cause: {exit: 1}
    expect: {exit: 1, never: [fixer], shown: {verdicts: [H1 UNTESTED, H2 UNTESTED, H3 UNTESTED]}}

  - name: with none confirmed, a person says more
    steps: [probe: {exit: 4, times: 3}, ask_context: {context.given: Only in March}]
    expect: {trace: [..., context.given, case.opened, ..., cause.found, ...]}

  - name: both external reviewers fail, so claude stands in
    installed: [claude, codex, gemini]
    replies:
      diagnostician: {fail: crashed}
      fix_reviewer: {fail: crashed}
      fix_verdict: [fix.unreviewed, fix.approved]
    expect:
      shown:
        consult: "Adversarial. Reviewers: gemini, codex."
        diagnostician_stand_in: Falling back to claude-reflection
        fix_stand_in: Falling back to claude-reflection

  - name: a disputed test is judged and proved red again
    steps: [fixer: test.disputed, prove_red: test.disputed]
    expect: {trace: [..., test.disputed, test.judged, test.disputed, test.judged, tests.red, fix.written, ...]}

  - name: each gate sends the fixer back, until its cap
    params: {max_fix_iterations: 3}
    steps: [test_gate: gate.refused, proof: {exit: 1}, report_gate: gate.refused]
    expect: {ending: max_activations, hat: fixer, never: [commit]}

  - name: at the review's cap the fix is committed, unapproved
    replies: {fix_verdict: [fix.undecided, fix.rejected], summary: {fix.reported: *rejected}}
    expect:
      trace: [..., fix.replied, tests.green, proof.passed, ..., fix_round.exhausted, fix.reported, fix.committed, LOOP_COMPLETE]
      shown: {fix_reviewer: F1 Hides the symptom}
      detail: "UNRESOLVED: Review not approved (open: F1). See .planning/diagnosis/unresolved.md"

  - name: a refused commit is tried again when the run is continued
    steps: [commit: {exit: 1}, /resume: {}]
    expect: {trace: [..., commit.failed, fix.committed, LOOP_COMPLETE]}

  - name: what is mended for a project's gate is reviewed and committed
    params: {max_review_iterations: 1}
    set: &lint {backpressure.gates: [make lint]}
    steps: [/gates: {fail: unused import}]
    expect:
      trace: [..., finish.failed, gate.refused, fix.written, ..., fix.approved, ..., fix.committed, LOOP_COMPLETE]
      shown: {fixer: unused import, commit: "fix: pass the project's gates"}

  - name: a gate that is never mended ends the run
    set: *lint
    replies: {/gates: {fail: unused import}}
    expect: {ending: max_activations, hat: project_gate}

  - name: changed tests need approval, and what is refused goes back
    steps:
      - proof: &declared {exit: 4, output: {test_changes: []}}
      - proof_judge: proof.approved
      - proof: *declared
      - proof_judge: {fail: crashed, times: 3}
      - proof_owner: proof.allowed
      - proof: &asked {exit: 5, output: {test_changes: []}}
      - proof_owner: proof.refused
      - proof: *declared
      - proof_judge: proof.refused
      - proof: {exit: 1}
    expect: {trace: [..., proof.refused, ..., fix.written, ..., proof.failed, ..., fix.written, ...]}

  - name: on_unresolved=stop commits no fix with a CRITICAL finding open
    params: {on_unresolved: stop}
    replies: {fix_verdict: fix.rejected, summary: {exit: 1, output: {summary: F1 is open}}}
    expect: {exit: 1, detail: F1 is open, never: [commit], shown: {summary: --stop-at-critical=true}}
