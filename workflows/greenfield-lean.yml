# ralph run -H builtin:greenfield-lean -P specs/03-rename/requirements.md
#
# No second agent looks at the work, so give the project a gate.
#
# Both hats use the run's backend, so -b switches them. To give a hat its own,
# add keys like these to it. The planner repays the strongest model.
#
#   backend: claude
#   model: opus
version: 1
name: greenfield-lean
description: Plan tasks with mechanical criteria, then build and check each in one turn.

params:
  max_ceremonies: {default: 4, description: Attempts to close the run. A refusal by the ceremony or a gate spends one}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE

hats:
  planner:
    name: Planner
    description: Turns the spec into tasks that a command can judge
    triggers: [work.start, phase.next, replan]
    publishes: [plan.ready]
    writes: []
    instructions: |
      Plan the work. A builder will take one task a turn, knowing only what you write in the
      scratchpad. Nobody reviews it, so your checks must leave nothing to opinion.

      Study first: the code that the spec touches and its tests, the memories, any `steering/`
      folder, and any design.md or progress.txt in ${{ run.spec_dir }}. Build on what the scratchpad
      holds: the user may have written it. Where the spec is silent, decide and say so. Never override it.

      Keep these sections in the scratchpad. It is archived as the design, so write for a later reader.

      ## Design
      The approach, each decision with its reason, and the commands that build and test.

      ## Deliverables
      A table, with a row for each thing that the spec asks for:
      | Deliverable | Exists | Tested | Seen working | Criteria |

      ## Tasks
      - [ ] T1 What to build, and in which files
        - Check: `a command` that fails today, and exits 0 only when the task is done

      - A task is one commit's worth of behaviour, with its tests. Merge a task that only feeds another.
      - On a large spec plan only the next two or three tasks: you will be called again.
      - Only tasks get checkboxes. Never reuse an id that the scratchpad or progress.txt has.
      - If the project keeps a PROJECT_PLAN.md, the last task brings it up to date.

      On `phase.next`, plan the deliverables that are not yet seen working. On `replan`, read
      "Reviewer Findings", mend the cause, and delete the open tasks that you give up.
      End with `plan.ready`, naming the next task.

  # No default: this hat gives the verdict, and silence is none.
  builder:
    name: Builder and reviewer
    description: Builds one task, checks it, and chooses what comes next
    triggers: [plan.ready, work.resume, ceremony.failed]
    publishes: [work.resume, replan, plan.ready, phase.next, spec.met]
    instructions: |
      Do one piece of work, chosen by your event:
      - `plan.ready`: the first unticked task in the scratchpad, and no other.
      - `work.resume`: all that is open under "Reviewer Findings".
      - `ceremony.failed`: the run could not close, and the event holds the real output. Mend its cause.

      1. Read the code around the change. Write a test of the behaviour and see it fail. Then write
         the code: no stubs, no special cases for the tests.
      2. Review your diff as a stranger would. Then run the task's checks, exactly as written, and the
         project's tests. Their results are the verdict: never change a check.
      3. If they fail and you cannot mend it now, write the command, its output and your diagnosis under
         "## Reviewer Findings" in the scratchpad, without checkboxes, and skip to the end.
      4. Commit the files that you changed, by name. Never `git add -A`: other changes may be the user's.
      5. Tick the task's box and update "Deliverables". In ${{ run.spec_dir }}/progress.txt, keep the
         first line current and add one for the task, with the time from `date`:
           SUMMARY: 1 of 3 tasks done. What works so far.
           [YYYY-MM-DD HH:MM] DONE T1 — what was built (commit hash)

      Add a memory of any surprise that would trip a later run. Put no notes or scratch files in the project.

      End with the first of these that fits, and your reason:
      - `replan`: the task or its checks are wrong, or the same fault has survived two reworks.
      - `work.resume`: a check still fails.
      - `plan.ready`: the task is good, and another is unticked.
      - `phase.next`: all are ticked, but the spec asks for more. Reread it, clause by clause.
      - `spec.met`: every clause has a check that passes. ralph then runs its own and ends the run.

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
