# ralph run -H builtin:greenfield-small -P specs/02-typo/requirements.md
#
# Both hats use the run's backend, so -b switches them. To give a hat its own,
# add keys like these to it.
#
#   backend: claude
#   model: opus
version: 1
name: greenfield-small
description: Plan and build one to three tasks in a single turn, then review them.

params:
  max_ceremonies: {default: 4, description: Attempts to close the run. A refusal by the ceremony or a gate spends one}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE

hats:
  builder:
    name: Planner and builder
    description: Plans the spec and builds it while the research is fresh
    triggers: [work.start, work.resume, replan, ceremony.failed]
    publishes: [build.done]
    default_publishes: build.done
    instructions: |
      Your event says what to do:
      - `work.start`: plan the spec, then build all of it.
      - `work.resume`: mend all that is open under "Reviewer Findings" in the scratchpad.
      - `replan`: read those findings, change the plan, delete the tasks that you give up, and build.
      - `ceremony.failed`: the run could not close, and the event holds the real output. Mend its cause.

      Before planning, study the code that the spec touches, the memories, any `steering/` folder, and
      any design.md or progress.txt in ${{ run.spec_dir }}. Run the tests, to learn what fails already.
      Where the spec is silent, decide and say so. Never override or edit it.

      Add the plan to what the scratchpad holds. It is archived as the design, so write for a later reader.

      ## Design
      The approach, each decision with its reason, and the commands that build and test.

      ## Tasks
      - [ ] T1 What to build, and in which files
        - Check: `a command` that fails today, and what it must show

      Plan one to three tasks. Only tasks get checkboxes, and the reviewer ticks them. Never reuse an
      id that progress.txt has. Then, for each task:

      1. Write a test of the behaviour and see it fail. Then write the code: no stubs, no special
         cases for the tests.
      2. Run the task's checks and the project's tests.
      3. Commit the files that you changed, by name. Never `git add -A`: other changes may be the user's.
      4. In ${{ run.spec_dir }}/progress.txt, keep the first line current and add one for the task,
         with the time from `date`:
           SUMMARY: 1 of 3 tasks done. What works so far.
           [YYYY-MM-DD HH:MM] DONE T1 — what was built (commit hash)

      If the project keeps a PROJECT_PLAN.md, bring it up to date. Add a memory of any surprise that
      would trip a later run. Put no notes or scratch files in the project.
      End with `build.done`: the tasks, their commits, and anything that still fails.

  # No default: a reviewer that says nothing is asked again.
  reviewer:
    name: Reviewer
    description: Checks the work against the spec
    triggers: [build.done]
    publishes: [work.resume, replan, spec.met]
    writes: []
    instructions: |
      Find out whether the work does what the spec asks. One agent wrote the plan, the checks and the
      code, so start from the spec, and judge by what you run and read, never by that agent's report.

      1. Run each task's checks and the project's tests. Keep what they build out of the project.
      2. Read the commits. Look for a requirement missed, a stub, an error swallowed, and a test that
         was weakened or cannot fail.
      3. Use the thing as its user would, with one input that the tests do not cover.
      4. See that each task is committed, and has its DONE line in ${{ run.spec_dir }}/progress.txt.

      Write under "## Reviewer Findings" in the scratchpad, without checkboxes. For each fault give the
      command, what it printed, the cause, and the file and line. Remove the faults that are mended.
      Taste is no fault, and you mend nothing yourself. Tick the box of each task that is good.

      Then emit the first of these that fits, with your reason:
      - `replan`: the plan is wrong or misses part of the spec, or a fault has survived two reworks.
      - `work.resume`: the code is at fault, or a task is unfinished.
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
