# ralph run -H builtin:greenfield-lean -P specs/03-rename/requirements.md
#
# No second agent looks at the work, unless it changes tests. The planner repays the strongest model.
version: 1
name: greenfield-lean
description: Plan tasks with mechanical criteria, then build and check each in one turn.

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise

hats:
  planner:
    name: Planner
    description: Turns the spec into tasks that a command can judge
    triggers: [work.start, phase.next, replan]
    publishes: [plan.ready, plan.preserves]
    writes: []
    instructions:
      - |
        Plan the work for a builder that takes one task a turn, knowing only what you write in the
        scratchpad. Nobody reviews it, so your checks must leave nothing to opinion: each is a command
        that exits 0 only when the task is done.
      - {file: builtin:greenfield/plan.md}
      - {file: builtin:prompts/preserves.md}
      - {file: builtin:greenfield/phases.md}

  # No default: this hat gives the verdict, and silence is none.
  builder:
    name: Builder and reviewer
    description: Builds one task, checks it, and chooses what comes next
    triggers: [plan.ready, proof.passed, work.resume, ceremony.failed, proof.failed, proof.refused, whole.failed, whole.refused]
    # After the first task, the proof comes between one and the next.
    when: event.topic != "plan.ready" || times("plan.ready") == 1
    publishes: [work.resume, replan, plan.ready, phase.next, spec.met]
    instructions:
      - {file: builtin:greenfield/one-piece.md}
      - Take `proof.passed` as `plan.ready`. It shows that the last task holds.
      - {file: builtin:greenfield/build.md}
      - |
        Review your diff as a stranger would, and run the checks exactly as written. Their results are the
        verdict, and your only evidence: never change a check. If they fail and you cannot mend it now, write
        the command, its output and your diagnosis under "## Reviewer Findings" in the scratchpad, without
        checkboxes, and skip to the end. Otherwise tick the task's box, and update "Deliverables".
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:prompts/commit-by-name.md}
      - {file: builtin:greenfield/log.md}
      - {file: builtin:greenfield/verdict.md}

  proof: {use: builtin:greenfield/prove, triggers: [plan.ready]}

  whole: {use: builtin:greenfield/prove, triggers: [spec.met], with: {whole: true}}

  ceremony: {use: builtin:greenfield/ceremony, triggers: [whole.passed]}
