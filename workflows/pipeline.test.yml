anchors:
  - &approval {verdict: approve, findings: [], summary: Fine.}
  - &approved {summary: approved in round 1, approved: true, open_findings: [], questions: []}
  - &rejected
    summary: "not approved (open: F1)"
    approved: false
    open_findings: [{id: F1, severity: CRITICAL, text: Loses data}]
    questions: []
  - &no_replies {replies: []}
  - &refusal {summary: green does not hold, problems: [test_adds fails], output: "got 3, want 4"}
  - &hook {summary: "a hook rejected the commit: lint says no"}
  - &parser {id: 01-parser, scope: Parse., depends_on: []}
  - &printer {id: 02-printer, scope: Print., depends_on: [01-parser]}
  - &colours {id: 03-colours, scope: Colour., depends_on: []}
  - &three_sections {sections.written: {sections: [*parser, *printer, *colours]}}

defaults:
  prompt_path: spec.md
  replies:
    builder: code.written
  payloads:
    baseline.taken: {summary: "baseline: 2 passed"}
    runner.unknown: {summary: no test runner found}
    runner.missing: {summary: no test runner found}
    spec.understood: {units: [core]}
    plan.written:
      checklist:
        every_component_has_a_section: true
        every_section_has_tests: true
        dependencies_are_acyclic: true
        one_test_runner: true
        errors_handled_at_every_boundary: true
        every_answer_is_reflected: true
    plan.opinion: *approval
    plan.approved: *approved
    plan.rejected: *rejected
    plan.undecided: *rejected
    plan.revised: *no_replies
    plan.replied: *rejected
    plan.history: F1 Loses data
    plan.capped: *rejected
    sections.written: {sections: [*parser]}
    tests.red: {summary: red, evidence: [{command: go test ./...}]}
    red.refused: {summary: "red does not hold: test_adds passes without the code", problems: [test_adds passes without the code]}
    gate.refused: *refusal
    gates.passed: {summary: proved}
    section.history: F1 Loses data
    section.opinion: *approval
    section.fixed: *no_replies
    section.replied: *rejected
    commit.refused: *hook
    work.uncommitted: *hook
    whole.passed: {summary: proved}
    final.committed: {status: committed, commit: 0123456789abcdef}
    final.opinion: *approval
    final.undecided: *rejected
    final.fixed: *no_replies
    final.reported: *approved
    reviews.listed: {reviews: [*approved]}
    commits.listed: {commits: [{commit: 0123456789abcdef, subject: "feat(section-01): parser"}]}

cases:
  - name: a clean run proves red before any code
    expect:
      trace: [..., analyst, planner, ..., plan.approved, ..., tests.written, tests.red, code.written, tests.green,
              gates.passed, ..., section.approved, section.committed, ..., final.approved, ..., LOOP_COMPLETE]
      turns: 8
      shown:
        open_section: "| 01 | parser | Parse. |  | {status 01-parser} |"
        update_index: "| 01 | parser | Parse. |  | complete |"
        commit: "feat(section-01): parser --exclude .planning --exclude spec.md"
      detail: "0123456789 feat(section-01): parser"

  # ---- Start

  - name: git init with consent
    steps: [repository: repository.missing, offer_git: git.init]

  - name: never under --auto, and the run goes on once there is a repository
    auto: true
    steps: [repository: repository.missing, need_git: {exit: 1}, /resume: {}]
    expect: {never: [git.init], trace: [..., need_git.failed, repository.found, ...]}

  - name: a person names the test command
    steps: [baseline: runner.unknown, ask_runner: {runner.given: make check}]
    expect: {shown: {baseline_again: --command make check, prove_red: --command make check}}

  - name: tests that cannot be run stop the run before it costs anything
    auto: true
    steps: [baseline: runner.unknown, baseline_again: {exit: 3}]
    expect: {ending: failed, turns: 0}

  # ---- Plan

  - name: an empty spec or plan goes back
    steps: [spec_check: plan.lacking, plan_check: plan.lacking]
    expect:
      trace: [..., plan.lacking, plan.written, spec.written, plan.lacking, plan.written, spec.written, plan.ready, ...]

  - name: a person reads the plan before and after its review
    params: {pause_after: "plan,review"}
    steps: [plan_pause: plan.read, review_pause: plan.build]

  - name: the adversarial tier
    installed: [claude, codex, gemini]
    expect: {shown: {plan_reviews: "Adversarial. Reviewers: gemini, codex.", final_reviews: Adversarial}}

  - name: the partial tier
    installed: [claude, codex]
    expect: {shown: {plan_reviews: "Partial. Reviewers: codex, claude-reflection.", plan_reviewer@claude-reflection: claude}}

  - name: the self-reflection tier, on the run's own backend
    installed: [opencode]
    set: {cli.backend: opencode}
    expect: {shown: {plan_reviews: "Self-Reflection. Reviewers: reflection.", plan_reviewer: opencode}}

  - name: named reviewers
    installed: [claude, codex, gemini]
    params: {reviewers: "pi,qwen"}
    expect: {shown: {plan_reviews: "Named. Reviewers: pi, qwen."}}

  - name: both external reviewers fail, so claude stands in
    installed: [claude, codex, gemini]
    replies:
      plan_reviewer: {fail: crashed}
      plan_verdict: [plan.unreviewed, plan.approved]
      final_reviewer: {trouble: {class: usage_limit, retry: 3600}}
      final_verdict: [final.unreviewed, final.approved]
    expect: {shown: {plan_stand_in: Falling back to claude-reflection, final_stand_in: Falling back to claude-reflection}}

  - name: a question keeps an approved plan in review
    steps: [plan_verdict: {plan.approved: {<<: *approved, questions: ["Which port?"]}}]
    expect: {trace: [..., plan.approved, plan.rejected, plan.revised, plan.replied, plan.panel, ...]}

  - name: a missing verdict costs a round, and approves nothing
    steps: [plan_verdict: plan.undecided, final_verdict: final.undecided]
    expect: {trace: [..., plan.undecided, plan.panel, ..., final.undecided, final.panel, ...]}

  - name: at the plan's cap a person has one more round, then proceeds
    replies: {plan_verdict: plan.rejected, plan_cap: [plan.review_more, plan.proceed]}
    expect:
      never: [plan.approved]
      turns: 15
      shown: {plan_cap: "F1 [CRITICAL] Loses data", plan_reviewer: F1 Loses data}

  # ---- Split

  - name: bad dependencies and bad contracts go back
    steps:
      - splitter: {sections.written: {sections: [{<<: *parser, depends_on: [02-printer]}, *printer]}}
      - contracts_check: sections.refused
    expect: {trace: [..., sections.written, sections.refused, sections.written, sections.refused, sections.written, sections.valid, ...]}

  - name: two sections may not share a number
    replies: {splitter: {sections.written: {sections: [*parser, {<<: *colours, id: 01-colours}]}}}
    expect: {ending: max_activations, hat: splitter}

  # ---- Build

  - name: tests that pass at once, or are disputed, go back to their writer
    steps: [prove_red: red.refused, builder: test.disputed]
    expect: {trace: [..., red.refused, tests.written, tests.red, test.disputed, tests.written, tests.red, code.written, ...]}

  - name: a new project has no runner yet
    steps:
      - prove_red: runner.missing
      - name_runner: runner.wanted
      - prove_red: runner.missing
      - name_runner: {runner.named: make check}
    expect: {shown: {prove_red: --command make check}}

  - name: each gate sends the builder back
    steps: [read_contracts: red.refused, test_gate: gate.refused, proof: {exit: 1}]
    expect: {turns: 10}

  - name: at the cap a person looks at the output and adds ten turns
    params: {max_tdd_iterations: 1}
    steps: [test_gate: gate.refused, tdd_cap: tdd.show, tdd_output: tdd.more]
    expect: {shown: {tdd_output: "got 3, want 4"}}

  - name: a skipped section blocks only what needs it, and continuing builds what is left
    params: {max_tdd_iterations: 1}
    payloads: *three_sections
    steps:
      - test_gate: gate.refused
      - tdd_cap: tdd.skip
      - unfinished: {exit: 1}
      - /resume: {}
    expect:
      trace: [..., section.skipped@01-parser, ..., section.done@03-colours, ..., unfinished.failed,
              ..., section.done@01-parser, ..., section.done@02-printer, sections.done, ..., LOOP_COMPLETE]
      shown: {unfinished: ["01-parser is not built", "02-printer is not built: it is blocked by 01-parser"]}

  - name: tests that never go red meet the same cap
    params: {max_tdd_iterations: 1}
    replies: {prove_red: red.refused, tdd_cap: tdd.show, tdd_output: tdd.skip, unfinished: {exit: 1}}
    expect: {exit: 1, never: [builder], shown: {tdd_output: passes without the code}}

  - name: --auto adds ten turns once, to a builder that changes nothing
    auto: true
    replies: {builder: {emit: [code.written], changed: false}, test_gate: {gate.refused: *refusal, changed: false}, unfinished: {exit: 1}}
    expect: {exit: 1, hat: unfinished, turns: 35, never: [final.panel]}

  - name: --auto gives up on a test writer too
    auto: true
    replies: {prove_red: red.refused, unfinished: {exit: 1}}
    expect: {exit: 1, hat: unfinished, turns: 34}

  - name: an agent that keeps failing, or an empty diff, sets its section aside
    payloads:
      sections.written:
        sections: [*parser, {<<: *colours, id: 02-b}, {<<: *colours, id: 03-c}, {<<: *colours, id: 04-d}, {<<: *colours, id: 05-e}]
    replies:
      test_writer@01-parser: {fail: crashed}
      builder@02-b: {fail: crashed}
      section_reviewer@03-c: {}
      section_verdict@04-d: section.rejected
      section_fixer@04-d: {fail: crashed}
      section_diff@05-e: section.empty
      unfinished: {exit: 1}
    expect: {exit: 1, never: [commit]}

  - name: the gates run again after each fix, and at the cap the section goes on unapproved
    replies: {section_verdict: section.rejected}
    expect:
      trace: [..., section.replied, tests.green, gates.passed, ..., section_reviewer.exhausted, section.unresolved, section.committed, ...]
      never: [section.approved]
      shown: {section_reviewer: F1 Loses data}

  - name: a person mends a refused commit
    steps: [commit: commit.refused, commit_trouble: commit.retry]
    expect: {shown: {commit_trouble: lint says no}}

  - name: a person puts a commit off
    steps: [commit: commit.refused, commit_trouble: commit.skip]
    expect: {trace: [..., commit.skip, section.done, sections.done, work.committed, ...]}

  - name: --auto tries a commit twice, and does not complete without it
    auto: true
    replies:
      commit: commit.refused
      catch_up: work.uncommitted
      unfinished: {exit: 1}
    expect:
      exit: 1
      trace: [..., commit.refused, commit.retry, commit.refused, section.done, ...]
      shown: {unfinished: [lint says no, 01-parser is not committed]}

  # ---- Final review

  - name: final fixes pass the gates and are committed
    steps: [final_verdict: final.rejected, whole: {exit: 1}]
    expect: {shown: {final_commit: "fix: address final review findings (iteration 1)", final_fixes: final 0123456789}}

  - name: a refused final commit stops the run until it is continued
    steps: [final_verdict: final.rejected, final_commit: work.uncommitted, unfinished: {exit: 1}, /resume: {}]
    expect: {trace: [..., unfinished.failed, sections.ready, sections.done, work.committed, ..., final.approved, ...]}

  - name: at the final cap the run finishes and says what is unresolved
    replies: {final_verdict: final.rejected, summary: {final.reported: *rejected}, list_reviews: {reviews.listed: {reviews: [*approved, *rejected]}}}
    expect: {never: [final.approved], turns: 13, detail: "unresolved.md under .planning/reviews.\n- not approved (open: F1)"}

  # ---- The project's own gates

  - name: what is mended for a gate is committed, proved and reviewed, even after the last round
    params: {max_review_iterations: 1}
    set: &lint {backpressure.gates: [make lint]}
    replies: {gate_fixer: gate.mended}
    steps: [/gates: {fail: unused import}]
    expect:
      trace: [..., finish.failed, ..., gate.mended, work.committed, ..., whole.passed, ..., final.approved, ..., LOOP_COMPLETE]

  - name: a gate that is never mended stops the run with its output
    auto: true
    set: *lint
    replies: {/gates: {fail: unused import}, gate_fixer: gate.mended, unfinished: {exit: 1}}
    expect: {exit: 1, turns: 14, shown: {unfinished: unused import}}

  - name: a gate that the work cannot mend stops the run at once
    set: *lint
    steps: [/gates: {fail: no linter}, gate_fixer: {gate.beyond: Install it.}, unfinished: {exit: 1}, /resume: {}]
    expect: {shown: {unfinished: [Install it., no linter]}}

  - name: the commit of what was mended is refused
    set: *lint
    steps: [/gates: {fail: unused import}, gate_fixer: gate.mended, mend_commit: work.uncommitted, unfinished: {exit: 1}]
    expect: {exit: 1}

  - name: a task's changed tests need approval, and what is refused goes back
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
    expect: {trace: [..., proof.refused, ..., code.written, ..., proof.failed, ..., code.written, ...]}

  - name: so it is in the proof of the whole
    steps:
      - whole: *declared
      - whole_judge: whole.approved
      - whole: *declared
      - whole_judge: {fail: crashed, times: 3}
      - whole_owner: whole.allowed
      - whole: *asked
      - whole_owner: whole.refused
      - whole: *declared
      - whole_judge: whole.refused
      - whole: {exit: 1}
    expect: {trace: [..., whole.refused, ..., final.fixed, ..., whole.failed, ..., final.fixed, ...]}

  # ---- Kinds of section

  - name: a section that adds no behaviour needs no contract, and is committed as what it is
    payloads: {sections.written: {sections: [{<<: *parser, kind: docs}]}}
    steps: [contracts_check: {exit: 3}, read_contracts: contracts.none, section_verdict: section.rejected]
    expect:
      never: [test_writer]
      shown:
        contracts_check: --optional=.planning/sections/section-01-parser.md
        proof: --preserves=true
        commit: "docs(section-01): parser"

  # ---- on_unresolved=stop

  - name: a section's open CRITICAL finding stops the run before the next section
    params: {on_unresolved: stop}
    payloads: {<<: *three_sections, section.stopped: {summary: the attempt is on a ref}}
    replies:
      section_verdict: section.rejected
      section_leftovers: &critical {exit: 1, output: {summary: F1 is open}}
      unfinished: {exit: 1}
    expect:
      exit: 1
      never: [commit, section.start@03-colours]
      shown: {section_leftovers: --stop-at-critical=true, halt: F1 is open, unfinished: the attempt is on a ref}

  - name: so does the plan's
    params: {on_unresolved: stop}
    auto: true
    replies: {plan_verdict: plan.rejected, plan_settled: *critical}
    expect: {exit: 1, detail: F1 is open, never: [splitter], shown: {plan_settled: --stop-at-critical=true}}

  - name: and the final review's
    params: {on_unresolved: stop}
    replies: {final_verdict: final.rejected, summary: *critical}
    expect: {exit: 1, detail: F1 is open, shown: {summary: --stop-at-critical=true}}
