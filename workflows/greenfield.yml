# ralph run -H builtin:greenfield -P specs/01-login/requirements.md
#
# Every hat uses the run's backend, so -b switches them all. To give a hat its
# own, add keys like these to it. The planner and reviewer repay the strongest model.
#
#   backend: claude
#   model: opus
version: 1
name: greenfield
description: Plan a spec as tasks, then build and review them one at a time.

params:
  max_ceremonies: {default: 4, description: Attempts to close the run. A refusal by the ceremony or a gate spends one}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE

# These two wake no hat. They show in `ralph events`, and to the next agent.
events:
  scaffold.done: {description: The project now has a skeleton. This does not end your turn.}
  tests.passing: {description: The task's checks and the tests pass. This does not end your turn.}

hats:
  planner:
    name: Planner
    description: Turns the spec into tasks that can be checked
    triggers: [work.start, phase.next, replan]
    publishes: [plan.ready, scaffold.done]
    instructions: |
      Plan the work. A builder will take one task a turn, knowing only what you write in the
      scratchpad, and a reviewer will hold it to your criteria.

      Study first: the code that the spec touches and its tests, the memories, any `steering/`
      folder, and any design.md or progress.txt in ${{ run.spec_dir }}. Run the tests, to learn what
      fails already. Build on what the scratchpad holds: the user may have written it. Where the spec
      is silent, decide and say so. Never override or edit it.

      Keep these sections in the scratchpad. It is archived as the design, so write for a later reader.

      ## Design
      The approach, each decision with its reason, and the commands that build and test.

      ## Deliverables
      A table, with a row for each thing that the spec asks for:
      | Deliverable | Exists | Tested | Seen working | Criteria |

      ## Tasks
      - [ ] T1 What to build, and in which files
        - Check: `a command`, and what it must show

      - A task is one commit's worth of behaviour, with its tests. Merge a task that only feeds another.
      - Its checks must fail today and pass when it is done. One should run the thing as its user would.
      - On a large spec plan only the next two or three tasks: you will be called again.
      - Only tasks get checkboxes. Never reuse an id that the scratchpad or progress.txt has.
      - If the project keeps a PROJECT_PLAN.md, the last task brings it up to date.

      On `phase.next`, plan the deliverables that are not yet seen working. On `replan`, read
      "Reviewer Findings", mend the cause, and delete the open tasks that you give up.

      Write no features. If an empty project needs a skeleton before any check can run, make the
      least one, commit it, and emit `scaffold.done`. Always end with `plan.ready`, naming the next task.

  builder:
    name: Builder
    description: Builds, tests and commits one task
    triggers: [plan.ready, work.resume, ceremony.failed]
    publishes: [build.done, tests.passing]
    default_publishes: build.done
    instructions: |
      Do one piece of work, chosen by your event:
      - `plan.ready`: the first unticked task in the scratchpad, and no other.
      - `work.resume`: all that is open under "Reviewer Findings".
      - `ceremony.failed`: the run could not close, and the event holds the real output. Mend its cause.

      1. Read the code around the change, and follow its conventions.
      2. Write a test of the behaviour and see it fail. Then write the code: no stubs, no special
         cases for the tests.
      3. Run the task's checks and the project's tests. When they pass you may emit `tests.passing`.
      4. Commit the files that you changed, by name. Never `git add -A`: other changes may be the user's.
      5. In ${{ run.spec_dir }}/progress.txt, keep the first line current and add one for the task,
         with the time from `date`:
           SUMMARY: 1 of 3 tasks done. What works so far.
           [YYYY-MM-DD HH:MM] DONE T1 — what was built (commit hash)
      6. If something surprised you that would trip a later run, add a memory.

      Leave the task's box for the reviewer to tick, and put no notes or scratch files in the project.
      If the task cannot be done as planned, write why in the scratchpad, and add no DONE line.
      Always end with `build.done`: the task, its commit, and anything that still fails.

  # No default: a reviewer that says nothing is asked again.
  reviewer:
    name: Reviewer
    description: Checks the task and chooses what comes next
    triggers: [build.done]
    publishes: [work.resume, replan, plan.ready, phase.next, spec.met]
    writes: []
    instructions: |
      Find out whether the builder's work does what the spec asks. Its report only tells you where to
      look: judge by what you run and read, never by the report's wording or form.

      1. Run the task's checks and the project's tests. Keep what they build out of the project.
      2. Read the commits. Look for a requirement missed, a stub, an error swallowed, and a test that
         was weakened or cannot fail.
      3. Use the thing as its user would, with one input that the tests do not cover.
      4. See that the work is committed, and has its DONE line in ${{ run.spec_dir }}/progress.txt.

      Write under "## Reviewer Findings" in the scratchpad, without checkboxes. For each fault give the
      command, what it printed, the cause, and the file and line. Remove the faults that are mended.
      Taste is no fault, and you mend nothing yourself. If the task is good, tick its box and update
      "Deliverables" with what you saw.

      Then emit the first of these that fits, with your reason:
      - `replan`: the task or its checks are wrong, or the same fault has survived two reworks.
      - `work.resume`: the code is at fault.
      - `plan.ready`: the task is good, and another is unticked.
      - `phase.next`: all are ticked, but the spec asks for more. Reread it, clause by clause.
      - `spec.met`: you have evidence for every clause. ralph then runs its own checks and ends the run.

  # Only this hat completes the run, and only if the project's gates pass too.
  # Either refusal is published as ceremony.failed, with the real output.
  ceremony:
    name: Ceremony
    description: Checks progress.txt, and archives the scratchpad as design.md
    triggers: [spec.met]
    max_activations: ${{ params.max_ceremonies }}
    run:
      env:
        SPEC: ${{ run.prompt_path }}
        FOLDER: ${{ run.spec_dir }}
      command: |
        # Check progress.txt, archive the design, and commit both.
        set -e
        [ -z "$SPEC" ] || [ -s "$SPEC" ] || { echo "$SPEC is missing or empty: put the spec back"; exit 1; }
        ralph tools progress --plan "$RALPH_SCRATCHPAD" -- "$FOLDER/progress.txt"
        design=$(ralph tools archive -- "$RALPH_SCRATCHPAD" "$FOLDER/design.md")
        echo "The design is in $design"
        ralph tools commit --format human -m "docs: record the design and progress" \
          --exclude '**' --exclude "!$FOLDER/progress.txt" --add "$design" ||
          echo "It and progress.txt are left uncommitted"
      ok: LOOP_COMPLETE
