# ralph run -H builtin:debug -p "Exports are empty when the title has a comma"
version: 1
name: debug
description: Reproduce a bug, prove its cause, fix it and keep a regression test.

params:
  max_hypotheses: {default: 8, description: Causes to propose before stopping}

event_loop:
  starting_event: debug.start
  completion_promise: DEBUG_COMPLETE
  reopen_with: builtin:revise

hats:
  investigator:
    name: Investigator
    description: Reproduces the bug and proposes a cause
    triggers: [debug.start, cause.refuted]
    publishes: [cause.proposed]
    max_activations: ${{ params.max_hypotheses }}
    writes: []
    instructions: {file: builtin:debug/investigator.md}

  experimenter:
    name: Experimenter
    description: Tries to refute the cause
    triggers: [cause.proposed]
    publishes: [cause.confirmed, cause.refuted]
    writes: []
    instructions: {file: builtin:debug/experimenter.md}

  fixer:
    name: Fixer
    description: Writes a regression test and the fix
    triggers: [cause.confirmed, fix.rejected, finish.failed, proof.failed, proof.refused]
    publishes: [fix.made, cause.refuted]
    instructions:
      - {file: builtin:debug/fixer.md}
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:prompts/commit-by-name.md}
      - |
        Give the cause in the commit's message. End with `fix.made`: the commit and the test. If removing
        the cause leaves the bug, take back your edits and emit `cause.refuted` instead.

  proof:
    use: builtin:parts/prove
    triggers: [fix.made]
    with: {whole: true, committed: true, exclude: ["${{ run.scratchpad }}"]}

  verifier:
    name: Verifier
    description: Shows that the bug is gone, and that the test would catch it
    triggers: [proof.passed]
    publishes: [fix.verified, fix.rejected, cause.refuted]
    writes: []
    instructions:
      - {file: builtin:debug/verifier.md}
      - {file: builtin:prompts/survivors.md}
      - |
        Your event is ralph's proof of the work. The fixer's report: ${{ prose(latest("fix.made")) }}

  finish: {use: builtin:parts/finish, triggers: [fix.verified], topics: {LOOP_COMPLETE: DEBUG_COMPLETE}}
