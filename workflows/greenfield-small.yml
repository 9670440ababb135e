# ralph run -H builtin:greenfield-small -P specs/02-typo/requirements.md
version: 1
name: greenfield-small
description: Plan and build one to three tasks in a single turn, then review them.

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise

hats:
  builder:
    name: Planner and builder
    description: Plans the spec and builds it while the research is fresh
    triggers: [work.start, work.resume, replan, ceremony.failed, proof.failed, proof.refused]
    publishes: [build.done, plan.preserves]
    default_publishes: build.done
    instructions:
      - |
        Your event says what to do:
        - `work.start`: run the tests, to learn what fails already. Plan the spec, then build all of it.
        - `work.resume`: mend all that is open under "Reviewer Findings" in the scratchpad.
        - `replan`: read those findings, change the plan, delete the tasks that you give up, and build.
        - `ceremony.failed`: mend what kept the run from closing. The event holds the real output.
        - `proof.failed` or `proof.refused`: mend what the event names.
      - {file: builtin:greenfield/plan.md}
      - {file: builtin:prompts/preserves.md}
      - "Plan one to three tasks, and leave their boxes for the reviewer to tick. Then, for each task:"
      - {file: builtin:greenfield/build.md}
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:prompts/commit-by-name.md}
      - {file: builtin:greenfield/log.md}
      - "End with `build.done`: the tasks, their commits, and anything that still fails."

  proof: {use: builtin:greenfield/prove, triggers: [build.done], with: {whole: true}}

  # No default, so silence approves nothing.
  reviewer:
    name: Reviewer
    description: Checks the work against the spec
    triggers: [proof.passed]
    publishes: [work.resume, replan, spec.met]
    writes: ["${{ run.spec_dir }}/progress.txt"]
    instructions:
      - |
        Find out whether the work does what the spec asks. One agent wrote the plan, the checks and the
        code, so start from the spec, and judge by what you run and read, never by that agent's report.
      - {file: builtin:prompts/survivors.md}
      - {file: builtin:greenfield/review.md}
      - |
        Then emit the first of these that fits, with your reason:
        - `replan`: the plan is wrong or misses part of the spec, or a fault has survived two reworks.
        - `work.resume`: the code is at fault, or a task is unfinished.
        - `spec.met`: you have evidence for every clause.
      - |
        Your event is ralph's proof of the work. The builder's report: ${{ prose(latest("build.done")) }}

  ceremony: {use: builtin:greenfield/ceremony, triggers: [spec.met]}
