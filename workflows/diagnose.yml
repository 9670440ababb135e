# From a problem to a cause that a test confirms, and its smallest fix:
#
#   ralph run -H builtin:diagnose -p "Totals are a cent short" [--param context=error.log] [--auto]
#
#   1 investigate   2 diagnose   3 fix   4 verify
#
# A cause counts only if ralph has seen its test run and fail by its own check.
version: 1
name: diagnose
description: Find the cause of a problem by testing rival hypotheses, then make one reviewed commit that fixes it.

params:
  context: {default: [], description: "Files that bear on the problem, such as logs"}
  max_hypotheses: {default: 5, description: How many causes to keep and test}
  max_fix_iterations: {default: 10, description: Turns for the fixer}
  max_review_iterations: {default: 2, description: Review rounds for the fix}
  reviewers: {default: [], names: backends, description: "Backends that offer causes and review the fix. Empty chooses from what is installed"}
  test_command: {default: "", description: The command that runs the tests. Empty detects it}
  junit: {default: "", description: "A glob of the JUnit XML files that test_command writes, if ralph cannot read its output"}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  # The caps above govern the run. These lie far beyond them.
  default_limits: {max_iterations: 300, max_runtime_seconds: 172800}
  stall_limit: 20
  max_consecutive_failures: 3

tasks: {enabled: false}

x-payloads:
  - &opinion
    description: Your review.
    schema:
      type: object
      required: [verdict, findings, summary]
      properties:
        verdict: {enum: [approve, reject], description: approve only if no CRITICAL or WARNING is left}
        findings:
          type: array
          items:
            type: object
            required: [severity, text]
            properties:
              severity: {enum: [CRITICAL, WARNING, INFO]}
              text: {type: string, minLength: 1, description: "where it is, what goes wrong, and what would cure it"}
              id: {type: string, description: only to raise an earlier finding again}
        closed: {type: array, items: {type: string}, description: ids of earlier findings that you checked and find settled}
        questions: {type: array, items: {type: string}, description: only what must be answered before work can go on}
        summary: {type: string}
  - &replies
    description: Your reply to each open finding. Only a reviewer can close one.
    schema:
      type: object
      required: [replies]
      properties:
        replies:
          type: array
          items:
            type: object
            required: [id, fixed, text]
            properties:
              id: {type: string, description: "such as F1"}
              fixed: {type: boolean}
              text: {type: string, minLength: 1, description: "what you changed, or why nothing should change"}

events:
  case.opened:
    description: The case file is written.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string, pattern: "^[^\\n]{1,67}$", description: "the problem in a line, fit to follow 'fix: ' in a commit"}
  causes.offered:
    description: Your rival causes. At least one must be non-obvious.
    schema:
      type: object
      required: [causes]
      properties:
        causes:
          type: array
          minItems: 3
          contains: {properties: {obvious: {const: false}}}
          items:
            type: object
            required: [cause, location, evidence_for, evidence_against, test, likelihood, obvious]
            properties:
              cause: {type: string, description: "the mechanism, not the symptom"}
              location: {type: string, description: file and line}
              evidence_for: {type: string}
              evidence_against: {type: string}
              test: {type: string, description: "a test that fails if this is the cause, and passes if it is another"}
              likelihood: {enum: [HIGH, MEDIUM, LOW]}
              obvious: {type: boolean}
  causes.ranked:
    description: hypotheses.md is written.
    schema:
      type: object
      required: [hypotheses]
      properties:
        hypotheses:
          type: array
          minItems: 1
          description: the likeliest first
          items:
            type: object
            required: [cause, test]
            properties:
              cause: {type: string, pattern: "^[^\\n]+$", description: one line}
              test: {type: string, description: how to test it}
  probe.written:
    description: The test is written. ralph now runs it.
    schema:
      type: object
      required: [test]
      properties:
        test: {type: string, pattern: "^[^-]", description: the name of the test}
  probe.impossible: {description: No test can show this cause. Say why.}
  fix.written: {description: The fix and its report are written. ralph now runs its gates.}
  test.disputed: {description: "A confirming test is wrong. Say which, and why."}
  test.judged: {description: "The test is mended, or stands. Say which."}
  fix.opinion: *opinion
  fix.revised: *replies

x-text:
  - &how_to_review |

    You did not write this, and you gain nothing by being agreeable. Check each claim against the files.
    - CRITICAL: it will not work, loses data, is insecure, or is not what the spec asks for.
    - WARNING: a real risk, for which you can describe the input or situation that triggers it.
    - INFO: worth knowing. It never blocks. Matters of taste go here, or nowhere.
    Good work gets `approve` and an empty list; do not invent findings.
    If there is a history below, start there. Put a finding in `closed` when you have seen the fix yourself
    or the reply convinces you; otherwise raise it again under its id. Reopen nothing without new evidence.
    Only read. Run nothing that leaves files behind: ralph runs the tests.
  - &how_to_triage |

    Take the open findings one by one:
    - CRITICAL: fix it. If you are sure that it is mistaken, reply with the evidence.
    - WARNING: fix it if the risk is real; otherwise reply with the reason why it is not.
    - INFO: needs nothing.
    If a reviewer rejected without a finding, act on that reviewer's summary.
    The reviewers will check each reply, so say `fixed` only of what you changed.
  - &how_to_code |

    Leave no TODO, FIXME, XXX or HACK, and no body that only passes or says "not implemented".
    Never delete, skip or loosen a test, change how tests are run, or special-case a test's input.
    Keep caches and build output out of git with .gitignore. Do not commit: ralph does.
  - &when_to_ask |

    ${{ run.auto
      ? "Nobody is here to ask. Where something is unclear, take the secure, conventional option and write down that you assumed it."
      : "Where only the user can settle something, ask with human.interact: one question a turn, with the answer that you recommend." }}

x-parts:
  # Who reviews. An empty backend is the run's own.
  - &panel |-
    ${{
      let named = len(params.reviewers) > 0;
      let outside = named ? params.reviewers : filter(["gemini", "codex"], # in installed);
      let fresh = !named && "claude" in installed
        ? {name: "claude-reflection", backend: "claude"}
        : {name: "reflection", backend: ""};
      {
        tier: named ? "Named" : ["Self-Reflection", "Partial", "Adversarial"][len(outside)],
        reviewers: concat(map(outside, ({name: #, backend: #})), named || len(outside) == 2 ? [] : [fresh]),
        stand_in: fresh,
        history: type(events[0].payload) == "map" ? events[0].payload.history ?? "" : ""
      }
    }}
  - &announce_panel >-
    Review tier: ${{ event.payload.tier }}. Reviewers: ${{ join(map(event.payload.reviewers, .name), ", ") }}.
  - &why '${{ event.topic }}: ${{ type(event.payload) == "map" ? event.payload.summary : event.payload }}'
  - &each_reviewer {items: event.payload.reviewers, key: item.name, concurrency: 8}
  # What is never part of the work: ralph's own papers, and the user's description of the problem.
  - &not_the_work '${{ ["--exclude", ".planning", "--exclude", run.prompt_path] }}'
  - &code_and_report ["**", "!.planning", .planning/diagnosis/fix-report.md]
  - &test_command '${{ ["--command", params.test_command, "--junit", params.junit] }}'
  - &discard ralph tools set-aside --keep .planning

hats:
  # ---- Start: a clean desk, and how the tests stand --------------------------

  baseline:
    triggers: [work.start]
    run: {command: [ralph, tools, test, baseline, *test_command], ok: baseline.taken}

  archive:
    description: Moves an earlier diagnosis to .planning/archive.
    triggers: [baseline.taken]
    run:
      command: '[ ! -e .planning/diagnosis ] || { mkdir -p "$ARCHIVE" && mv .planning/diagnosis "$ARCHIVE"; }'
      env: {ARCHIVE: ".planning/archive/before-${{ run.id }}"}
      ok: desk.clear

  # ---- Phase 1: investigate --------------------------------------------------

  investigator:
    triggers: [desk.clear, context.given]
    publishes: [case.opened]
    announce: "Phase 1 of 4: investigate."
    writes: [.planning/diagnosis/case-file.md]
    instructions: |
      The objective above is a problem. Gather the facts into .planning/diagnosis/case-file.md, for readers
      who will look for its cause. Name no cause yourself, and fix nothing.

      - The symptom: what happens, what should, and how to bring it about, with the exact output.
      - The code on that path, with files and lines, and what it depends on, with versions.
      - Recent history there (git log, git blame).
      - What is known to work, and what you could not find out.

      Files that the user named: ${{ len(params.context) > 0 ? join(params.context, ", ") : "none" }}.
      Tests that fail already: ${{ join(latest("baseline.taken").failing_before ?? ["none"], ", ") }}.
      If your event is context.given, add what it says, and the causes ruled out in .planning/diagnosis/verdicts.md.
      Ask two questions at most.
    extra_instructions: [*when_to_ask]

  # ---- Phase 2: diagnose -----------------------------------------------------

  choose_panel:
    triggers: [case.opened]
    announce: "Phase 2 of 4: diagnose."
    publish: {topic: case.panel, payload: *panel}

  consult:
    triggers: [case.panel]
    announce: *announce_panel
    for_each: {<<: *each_reviewer, start: case.consult, ok: [causes.offered], failed: [diagnostician.failed], done: case.consulted}

  diagnostician: &diagnostician
    triggers: [case.consult]
    publishes: [causes.offered]
    backend: ${{ item.backend }}
    on_trouble: fail
    writes: []
    instructions: |
      Read .planning/diagnosis/case-file.md and the code that it points to. Offer three or more rival causes.
      They must be different mechanisms, so that a test can tell them apart. Look beyond the line where the
      symptom shows for at least one: a caller's assumption, shared state, ordering, encoding, configuration,
      a dependency. Argue against each as hard as for it. Only read; run nothing that leaves files behind.

  diagnostician_stand_in:
    <<: *diagnostician
    triggers: [case.consulted]
    when: len(event.payload.ok) == 0
    announce: No reviewer answered. Falling back to ${{ latest("case.panel").stand_in.name }}.
    backend: ${{ latest("case.panel").stand_in.backend }}
    on_trouble: wait

  ranker:
    triggers: [case.consulted, causes.offered, ranking.changed]
    publishes: [causes.ranked]
    writes: [.planning/diagnosis/hypotheses.md]
    instructions: |
      Your event holds the causes that were offered for .planning/diagnosis/case-file.md. Merge those that are
      the same mechanism. Rank them by how many reviewers agree and by the evidence, which you check in the code.
      Keep the best ${{ params.max_hypotheses }} at most, and write them to .planning/diagnosis/hypotheses.md as
      H1, H2 and so on, each with its sources, location, evidence for and against, test and likelihood.

      If your event is ranking.changed, the user has edited that file or says what to change. Follow them.

  confirm_ranking:
    triggers: [causes.ranked]
    ask:
      question: |
        Test these causes? The details are in .planning/diagnosis/hypotheses.md, which you may edit.
        ${{ take(event.payload.hypotheses, params.max_hypotheses) | map("H" + string(#index + 1) + ": " + .cause) | join("\n") }}
      choices:
        ranking.accepted: {description: Test them in this order}
        ranking.changed: {description: "I have edited the file, or the answer's text says what to change"}
      auto: ranking.accepted

  # ---- Phase 3: test each cause, then fix ------------------------------------

  hypotheses:
    triggers: [ranking.accepted]
    announce: "Phase 3 of 4: test the causes, then fix."
    for_each:
      items: take(latest("causes.ranked").hypotheses, params.max_hypotheses)
      key: '"H" + string(index + 1)'
      start: cause.start
      ok: [cause.confirmed, cause.found, cause.eliminated, cause.untested]
      abort: [cause.found]
      done: causes.tested

  prober:
    triggers: [cause.start, probe.refused]
    publishes: [probe.written, probe.impossible]
    max_activations: 3
    writes: ["**", "!.planning"]
    instructions: |
      Test one hypothesis about .planning/diagnosis/case-file.md, ${{ key }}: ${{ item.cause }}
      The suggested test: ${{ item.test }}

      Add one test to the project's suite that asserts the correct behaviour at the place suspected. It must fail
      if this is the cause, and pass if the cause is another, so do not merely repeat the symptom. A test that
      passes is a useful result: do not bend it. One that cannot compile or load shows nothing, and comes back
      to you. Change no other code and no other test, and do not commit.

  probe:
    triggers: [probe.written]
    run:
      command: [ralph, tools, test, red, --strong, "${{ event.payload.test }}", *test_command]
      ok: probe.red
      fail: probe.refused
      exits: {4: probe.green}

  # With a person at hand, the first confirmation is enough. Without, all are tested.
  confirm_and_go_on:
    triggers: [probe.red]
    when: run.auto
    announce: CONFIRMED
    publish: cause.confirmed

  confirm_and_stop:
    triggers: [probe.red]
    announce: CONFIRMED
    publish: cause.found

  eliminate:
    triggers: [probe.green]
    announce: ELIMINATED
    run: {command: *discard, ok: cause.eliminated}

  leave_untested:
    triggers: [probe.impossible, prober.exhausted, prober.failed]
    announce: UNTESTED
    run: {command: *discard, ok: cause.untested}

  verdicts:
    triggers: [causes.tested]
    run:
      command: ralph tools write .planning/diagnosis/verdicts.md
      stdin: |
        # Verdicts

        ${{ let words = {"cause.confirmed": "CONFIRMED", "cause.found": "CONFIRMED", "cause.eliminated": "ELIMINATED"};
            event.payload.results | map("- " + .key + " " + (words[.topic] ?? "UNTESTED") + ": " + .item.cause) | join("\n") }}
      ok: verdicts.written

  gather_tests:
    triggers: [verdicts.written]
    publish:
      topic: tests.confirming
      payload: |-
        ${{ latest("causes.tested").results | filter(.topic in ["cause.confirmed", "cause.found"]) | map(.payload.evidence[0].tests[0]) }}

  no_cause:
    triggers: [tests.confirming]
    when: len(event.payload) == 0 && run.auto
    run:
      command: |
        echo "No cause was confirmed; see .planning/diagnosis/verdicts.md. To say more, continue with --auto=false."
        exit 1

  ask_context:
    triggers: [tests.confirming]
    when: len(event.payload) == 0 && !run.auto
    ask:
      question: No cause was confirmed; see .planning/diagnosis/verdicts.md. What else can you tell about the problem?
      choices:
        context.given: {description: Investigate again with the answer's text}

  prove_red:
    triggers: [tests.confirming, test.judged]
    run:
      command: [ralph, tools, test, red, --strong, '${{ latest("tests.confirming") }}', *test_command]
      ok: tests.red
      fail: test.disputed

  fixer:
    triggers: [tests.red, gate.refused]
    publishes: [fix.written, test.disputed]
    max_activations: ${{ params.max_fix_iterations }}
    announce: *why
    writes: *code_and_report
    instructions: |
      Fix the causes that are CONFIRMED in .planning/diagnosis/verdicts.md; the case file and the hypotheses are
      beside it. These tests show them, and must pass as they are: ${{ join(latest("tests.confirming"), ", ") }}.

      Make the smallest change that removes the cause, not one that hides the symptom, and tidy nothing else.
      Run all the tests, and check that the symptom in the case file is gone. Then write
      .planning/diagnosis/fix-report.md: the cause, the evidence, the change, and what else it could affect.
      If your event is gate.refused, it holds what ralph saw. If a test itself is wrong, emit test.disputed.
    extra_instructions: [*how_to_code]

  test_judge:
    triggers: [test.disputed]
    publishes: [test.judged]
    max_activations: 3
    writes: ["**", "!.planning"]
    instructions: |
      Your event questions one of these tests: ${{ join(latest("tests.confirming"), ", ") }}. Judge it by
      .planning/diagnosis/case-file.md. If it is wrong, mend it and keep its name; it must still fail on the
      code as it was before any fix. Change nothing else, and do not commit.

  # ---- Phase 4: verify -------------------------------------------------------

  stub_gate:
    triggers: [fix.written, fix.replied]
    run: {command: ralph tools stubs --exclude .planning, ok: stubs.none, fail: gate.refused}

  test_gate:
    triggers: [stubs.none]
    # Until the tests have gone green, they may not be edited at all.
    run: {command: ralph tools test green --allow-edits, ok: tests.green, fail: gate.refused}

  report_gate:
    triggers: [tests.green]
    run:
      command: test -s .planning/diagnosis/fix-report.md || { echo "Write .planning/diagnosis/fix-report.md."; exit 1; }
      ok: gates.passed
      fail: gate.refused

  fix_diff:
    triggers: [gates.passed]
    run: {command: [ralph, tools, diff, -o, .planning/diagnosis/changes.diff, *not_the_work], ok: fix.changed}

  fix_history:
    triggers: [fix.changed]
    run: {command: ralph tools findings show fix, ok: fix.ready}

  fix_round:
    triggers: [fix.ready, fix.undecided]
    # What is mended for the project's own gates is reviewed too.
    max_activations: ${{ params.max_review_iterations + times("finish.failed") }}
    announce: "Phase 4 of 4: verify, round ${{ times('fix.panel') + 1 }}."
    publish: {topic: fix.panel, payload: *panel}

  fix_reviews:
    triggers: [fix.panel]
    announce: *announce_panel
    for_each: {<<: *each_reviewer, start: fix.review, ok: [fix.opinion], failed: [fix_reviewer.failed], done: fix.reviewed}

  fix_reviewer: &fix_reviewer
    triggers: [fix.review]
    publishes: [fix.opinion]
    backend: ${{ item.backend }}
    on_trouble: fail
    writes: []
    instructions: |
      Challenge a fix. .planning/diagnosis holds case-file.md, fix-report.md and changes.diff; the tests pass.
      Does the change remove the cause, or only this symptom? Does the cause explain all that the case file
      records? Is the same mistake made elsewhere? What could the change break, and is any of it needless?
    extra_instructions: [*how_to_review, '${{ latest("fix.panel").history }}']

  fix_stand_in:
    <<: *fix_reviewer
    triggers: [fix.unreviewed]
    max_activations: 10
    announce: No reviewer answered. Falling back to ${{ latest("fix.panel").stand_in.name }}.
    backend: ${{ latest("fix.panel").stand_in.backend }}
    on_trouble: wait

  fix_verdict:
    triggers: [fix.reviewed, fix.opinion]
    run:
      command: [ralph, tools, findings, record, fix, --write, ".planning/diagnosis/reviews/iteration-{round}",
                --source, '${{ latest("fix.panel").stand_in.name }}']
      ok: fix.approved
      fail: fix.rejected
      exits: {3: fix.unreviewed, 4: fix.undecided}

  fix_triage:
    triggers: [fix.rejected]
    publishes: [fix.revised]
    announce: *why
    writes: *code_and_report
    instructions: |
      The review of the fix described in .planning/diagnosis/fix-report.md is in your event. Keep the fix small
      and its report true. Run all the tests before you report.
    extra_instructions: [*how_to_triage, *how_to_code]

  fix_replies:
    triggers: [fix.revised]
    run: {command: ralph tools findings reply fix, ok: fix.replied}

  summary:
    triggers: [fix.approved, fix_round.exhausted]
    run:
      command: [ralph, tools, findings, report, fix,
                --summary, .planning/diagnosis/review-summary.md, --unresolved, .planning/diagnosis/unresolved.md]
      ok: fix.reported

  commit:
    triggers: [fix.reported]
    run:
      command: [ralph, tools, commit, *not_the_work,
                -m, 'fix: ${{ times("finish.failed") == 0 ? latest("case.opened").summary : "pass the project''s gates" }}']
      ok: fix.committed

  finish:
    triggers: [fix.committed]
    publish:
      topic: LOOP_COMPLETE
      payload: |
        ${{ let review = latest("fix.reported");
            (review.approved ? "" : "UNRESOLVED: ") + "Review " + review.summary +
            ". See .planning/diagnosis/" + (review.approved ? "fix-report.md" : "unresolved.md") }}
        ${{ latest("tests.green").summary }}
        ${{ event.payload.summary }}

  project_gate:
    description: Sends the output of one of the project's own gates to the fixer.
    triggers: [finish.failed]
    max_activations: 3
    publish: gate.refused
