# From a problem to a cause that a test confirms, and its smallest fix:
#
#   ralph run -H builtin:diagnose -p "Totals are a cent short" [--param context=error.log] [--auto]
version: 1
name: diagnose
description: Find the cause of a problem by testing rival hypotheses, then make one reviewed commit that fixes it.

params:
  context: {default: [], description: "Files that bear on the problem, such as logs"}
  max_review_iterations: {default: 2, description: Review rounds for the fix}
  on_unresolved: {default: continue, choices: [continue, stop], description: Whether to commit a fix with a CRITICAL finding open}
  reviewers:
    default: []
    names: backends
    description: Backends that offer causes and review the fix. Empty chooses from what is installed

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise
  default_limits: {max_iterations: 300, max_runtime_seconds: 172800, refusal_limit: 3} # far beyond the caps that the params set
  stall_limit: 20
  max_consecutive_failures: 3

tasks: {enabled: false}

events:
  case.opened:
    description: The case file is written.
    schema:
      type: object
      required: [summary]
      properties:
        summary:
          type: string
          pattern: "^[^\\n]{1,67}$"
          description: "the problem in a line, fit to follow 'fix: ' in a commit"

hats:
  find_the_cause:
    triggers: [work.start]
    steps:
      tests: {use: builtin:parts/baseline}
      archive:
        description: Moves an earlier diagnosis to .planning/archive.
        run:
          command: [ralph, tools, shelve, ".planning/archive/before-${{ run.id }}", .planning/diagnosis]
          ok: desk.clear
      investigator:
        announce: "Phase 1 of 4: investigate."
        triggers: [context.given]
        publishes: [case.opened]
        writes: [.planning/diagnosis/case-file.md]
        instructions: [{file: builtin:diagnose/investigator.md}, {file: builtin:prompts/ask.md}]
      causes: {use: builtin:diagnose/causes, announce: "Phase 2 of 4: diagnose."}
      probes: {use: builtin:diagnose/probes, announce: "Phase 3 of 4: test the causes, then fix."}
      mend:
        use: builtin:diagnose/fix
        with: {writes: &code_and_report ["**", "!.planning", .planning/diagnosis/fix-report.md]}

  # Every change to the fix comes through here, a reply to the reviewers too.
  verify_the_fix:
    triggers: [fix.written, fix.replied]
    steps:
      test_gate:
        description: Sees the confirming tests pass, as they are and as they were proved red
        run: {command: ralph tools test green --named-only, ok: tests.green, fail: gate.refused}
      proof: {use: builtin:parts/prove, with: {whole: true}}
      report_gate:
        run: {command: ralph tools need .planning/diagnosis/fix-report.md, ok: gates.passed, fail: gate.refused}
      fix_diff:
        run:
          command: [ralph, tools, diff, -o, .planning/diagnosis/changes.diff,
                    --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
          ok: fix.changed
      fix:
        use: builtin:parts/panel-review
        announce: "Phase 4 of 4: verify, round ${{ times('fix.panel') + 1 }}."
        with:
          # What is mended for the project's own gates is reviewed too.
          rounds: ${{ params.max_review_iterations + times("finish.failed") }}
          instructions:
            - {file: builtin:diagnose/fix_reviewer.md}
            - {file: builtin:prompts/survivors.md}
            - 'ralph''s proof: ${{ prose(latest("proof.passed")) }}'
          fix: [{file: builtin:diagnose/fix_triage.md}, {file: builtin:prompts/checks.md}]
          folder: .planning/diagnosis/reviews
        ids: {this_fixer: fix_triage}
        tune: {fix_triage: {writes: *code_and_report}}
      close: {use: builtin:diagnose/close, triggers: [fix_round.exhausted]}
