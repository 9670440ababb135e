# ralph run -H builtin:greenfield -P specs/01-login/requirements.md
#
# Every hat uses the run's backend. The planner and reviewer repay the strongest model, so in ralph.yml:
#
#   tune: {greenfield: {planner: {backend: claude, model: opus}}}
version: 1
name: greenfield
description: Plan a spec as tasks, then build and review them one at a time.

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise

# These two wake no hat. They show in `ralph events`, and to the next agent.
events:
  scaffold.done: {description: The project now has a skeleton. This does not end your turn.}
  tests.passing: {description: The task's checks and the tests pass. This does not end your turn.}

hats:
  planner:
    name: Planner
    description: Turns the spec into tasks that can be checked
    triggers: [work.start, phase.next, replan]
    publishes: [plan.ready, scaffold.done, plan.preserves]
    instructions:
      - |
        Plan the work. A builder will take one task a turn, knowing only what you write in the
        scratchpad, and a reviewer will hold it to your criteria. Run the tests, to learn what fails already.
      - {file: builtin:greenfield/plan.md}
      - |
        Write no features. If an empty project needs a skeleton before any check can run, make the
        least one, commit it, and emit `scaffold.done`.
      - {file: builtin:prompts/preserves.md}
      - {file: builtin:greenfield/phases.md}

  builder:
    name: Builder
    description: Builds, tests and commits one task
    triggers: [plan.ready, work.resume, ceremony.failed, proof.failed, proof.refused, whole.failed, whole.refused]
    publishes: [build.done, tests.passing]
    default_publishes: build.done
    instructions:
      - {file: builtin:greenfield/one-piece.md}
      - {file: builtin:greenfield/build.md}
      - When they pass you may emit `tests.passing`.
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:prompts/commit-by-name.md}
      - {file: builtin:greenfield/log.md}
      - |
        Leave the task's box for the reviewer to tick. If the task cannot be done as planned, write why
        in the scratchpad, and add no DONE line.
        Always end with `build.done`: the task, its commit, and anything that still fails.

  proof: {use: builtin:greenfield/prove, triggers: [build.done]}

  # No default: a reviewer that says nothing is asked again.
  reviewer:
    name: Reviewer
    description: Checks the task and chooses what comes next
    triggers: [proof.passed]
    publishes: [work.resume, replan, plan.ready, phase.next, spec.met]
    writes: ["${{ run.spec_dir }}/progress.txt"]
    instructions:
      - |
        Find out whether the builder's work does what the spec asks. Its report only tells you where to
        look: judge by what you run and read, never by the report's wording or form.
      - {file: builtin:prompts/survivors.md}
      - {file: builtin:greenfield/review.md}
      - {file: builtin:greenfield/verdict.md}
      - |
        Your event is ralph's proof of the work. The builder's report: ${{ prose(latest("build.done")) }}

  whole: {use: builtin:greenfield/prove, triggers: [spec.met], with: {whole: true}}

  ceremony: {use: builtin:greenfield/ceremony, triggers: [whole.passed]}
