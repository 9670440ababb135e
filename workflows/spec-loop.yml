# ralph run -H builtin:spec-loop --param spec=docs/specs/001-login
# ralph run -H builtin:spec-loop --step        (the spec of this branch, a step a call)
version: 1
name: spec-loop
description: Take a spec's TASK files through implementation, review, cleanup and sync.

params:
  spec: {default: "", description: "The spec's folder or name. By default it is found from the branch"}
  from_task: {default: "", description: The first task to take}
  to_task: {default: "", description: The last task to take}
  max_attempts: {default: 3, description: Attempts at a task before it is escalated}
  commit: {default: true, description: Commit each task}
  optional: {default: false, description: Take optional tasks too}
  checks: {default: [], description: "Commands that must pass after each task, such as a build and a linter"}
  tests: {default: true, description: "Run the project's tests after each task"}
  ignore_tests: {default: [], description: Tests that may fail or vanish}

event_loop:
  prompt: Implement the tasks of the spec, one at a time.
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800}
  stall_limit: 0
  max_consecutive_failures: 3

events:
  task.built:
    description: The work is ready for ralph's checks and for review.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string}
        already_met: {type: boolean, description: true if no change was needed}
  task.blocked:
    description: The task cannot be done as written, or needs a person. Say why. Prefer it to a question, which holds up every other task.
  review.given:
    schema:
      type: object
      required: [status, summary, issues]
      properties:
        status: {enum: [passed, needs_fix, partial, escalate]}
        summary: {type: string}
        issues:
          type: array
          items:
            type: object
            required: [severity, text]
            properties: {severity: {enum: [critical, major, minor]}, text: {type: string}}
  spec.synced:
    schema:
      type: object
      properties:
        learnings: {type: array, items: {type: string}}

x-paths: &paths
  PLAN: ${{ latest("spec.found").plan }}
  SPEC: ${{ latest("spec.found").dir }}
  REVIEW: ${{ latest("spec.found").dir }}/tasks/${{ replace(key, "/", "-") }}--review.md

# Only ralph writes a task's status, and no task rewrites its own criteria.
x-all-but-the-tasks: &all-but-the-tasks ["**", '!${{ latest("spec.found").plan }}']

x-checks: &checks
  - ralph
  - tools
  - verify
  - --tests=${{ params.tests }}
  - --ignore=${{ join(params.ignore_tests, ",") }}
  - --
  - '${{ item.verify_runnable ? item.verify : nil }}'
  - ${{ params.checks }}

x-task: &task |
  The task is ${{ item.id }}, "${{ item.title }}", of the spec in ${{ latest("spec.found").dir }}:

  ${{ item.text }}

# A task may name its own agent CLI.
x-agent: &agent '${{ item.agent in installed ? item.agent : "" }}'

hats:
  # Choosing

  find:
    description: Finds the spec's folder
    triggers: [work.start, work.resume]
    run:
      command:
        [ralph, tools, spec, find, --in, docs/specs, --in, specs, --in, .kiro/specs,
         '--file=${{ run.prompt_path != "" ? run.prompt_path : run.prompt[:200] }}', --, "${{ params.spec }}"]
      ok: spec.found

  baseline:
    description: Notes which tests pass before any work
    triggers: [spec.found]
    when: params.tests
    run: {command: ralph tools test baseline, ok: tests.known, exits: {3: tests.known}}

  choose:
    description: Lists the tasks of the range that can run, and freezes them for this pass
    triggers: [spec.found, tests.known]
    run:
      env:
        <<: *paths
        FROM: ${{ params.from_task }}
        TO: ${{ params.to_task }}
        OPTIONAL: ${{ params.optional }}
        # `ralph run --continue` tries the escalated tasks again.
        REOPEN: '${{ times("work.resume") > 0 ? "escalated" : "pending" }}'
      command: |
        set -e
        ralph tools plan open "$PLAN" --from "$FROM" --to "$TO" --optional="$OPTIONAL" --reopen "$REOPEN"
        ralph tools plan track "$PLAN" choose_task >/dev/null
      ok: tasks.chosen

  tasks:
    description: Takes the tasks in turn, each after those that it depends on
    triggers: [tasks.chosen]
    for_each:
      items: event.payload.tasks
      key: item.key
      after: item.depends_on
      allow_empty: true
      start: task.start
      ok: [task.done]
      failed: [task.escalated]
      abort: [escalate.failed]
      done: tasks.done

  # Implementation and review

  begin:
    description: Marks the task in_progress
    triggers: [task.start]
    run:
      env: *paths
      command: ralph tools plan track "$PLAN" implementation "$RALPH_ITEM" --status in_progress --date started_date
      ok: task.begun

  implementer:
    name: Implementer
    description: Builds one task
    triggers: [task.begun]
    publishes: [task.built, task.blocked]
    backend: *agent
    writes: *all-but-the-tasks
    instructions: |
      Build the task below, and no other. Read the spec's documents first, and the learnings in its
      _ralph_loop/fix_plan.json. Meet every acceptance criterion and the whole definition of done, with tests
      that show it, and run them. Do not commit, and leave the task files alone: ralph writes the status.
    extra_instructions: [*task]

  check:
    description: Runs the task's own check and the project's tests
    triggers: [task.built]
    run: {command: *checks, ok: check.passed, exits: {3: check.passed}}

  submit:
    description: Marks the task implemented, and saves the real diff for the reviewer
    triggers: [check.passed]
    run:
      env:
        <<: *paths
        RETRIES: ${{ times("fix.begun") }}
        MAY_BE_EMPTY: ${{ latest("task.built").already_met == true }}
      command: |
        set -e
        ralph tools plan track "$PLAN" review "$RALPH_ITEM" --retries "$RETRIES" --status implemented --date implemented_date >/dev/null
        ralph tools diff -o "$SPEC/_ralph_loop/review.diff" --exclude "$PLAN" --exclude "$REVIEW" --exclude "$SPEC/_ralph_loop" ||
          [ "$MAY_BE_EMPTY" = true ]
      ok: diff.ready

  reviewer:
    name: Reviewer
    description: Holds the work to the task and the spec
    triggers: [diff.ready]
    publishes: [review.given]
    writes: []
    instructions: |
      Review the work on the task below. The real diff is ${{ latest("spec.found").dir }}/_ralph_loop/review.diff. If it
      is empty, the claim is that the code was right already: test that claim. For each acceptance criterion and
      each point of the definition of done, find the code that meets it and the test that shows it.
      ralph's own checks: ${{ latest("check.passed").summary }}
      Test files with rewritten lines, which must not have been weakened: ${{ latest("check.passed").edited ?? "none" }}
      Issues of the last review, to look at again: ${{ latest("review.given")?.issues ?? "none" }}

      Say where each issue is and what would mend it. Then choose the status:
      - passed: all is met, and no issue is critical or major
      - needs_fix: it is all there, with faults
      - partial: some of what the task asks for is missing
      - escalate: no fix can help, because the spec contradicts itself or cannot be met, or the design has drifted from it
    extra_instructions: [*task]

  report:
    description: Writes the review beside the task
    triggers: [review.given]
    run:
      env: *paths
      command: ralph tools write -- "$REVIEW"
      stdin: |
        ---
        review_status: ${{ event.payload.status == "passed" && all(event.payload.issues, .severity == "minor") ? "PASSED" : "FAILED" }}
        critical_issues: ${{ count(event.payload.issues, .severity == "critical") }}
        major_issues: ${{ count(event.payload.issues, .severity == "major") }}
        ---

        # Review ${{ times("review.given") }} of ${{ item.id }}: ${{ item.title }}

        **Review Status**: ${{ event.payload.status == "passed" && any(event.payload.issues, .severity != "minor") ? "needs_fix" : event.payload.status }}

        ${{ event.payload.summary }}

        ## Issues

        ${{ len(event.payload.issues) == 0 ? "None." : join(map(event.payload.issues, "- [" + .severity + "] " + .text), "\n") }}
      ok: review.written

  # The first of the next three hats whose guard holds takes the review.

  accept:
    description: Marks the task reviewed
    triggers: [review.written]
    when: latest("review.given").status == "passed" && all(latest("review.given").issues, .severity == "minor")
    run:
      env: *paths
      command: ralph tools plan track "$PLAN" cleanup "$RALPH_ITEM" --status reviewed --date reviewed_date
      ok: review.passed

  object:
    description: Takes a fault of the design out of the loop at once
    triggers: [review.written]
    when: latest("review.given").status == "escalate"
    publish:
      topic: task.blocked
      payload: 'the design is at fault, so the tasks need writing again: ${{ latest("review.given").summary }}'

  fault:
    description: Puts every way to fail in one form
    triggers: [review.written, check.failed, submit.failed, commit.failed]
    publish:
      topic: attempt.failed
      payload: >-
        ${{ let detail = event.topic == "review.written" ? latest("review.given") : event.payload;
        {"summary": type(detail) == "map" ? detail.summary : detail, "detail": detail} }}

  retry:
    description: The circuit breaker
    triggers: [attempt.failed]
    max_activations: ${{ max(params.max_attempts - 1, 0) }}
    run:
      env:
        <<: *paths
        RETRIES: ${{ times("attempt.failed") }}
      command: ralph tools plan track "$PLAN" fix "$RALPH_ITEM" --retries "$RETRIES" --status in_progress
      ok: fix.begun

  fixer:
    name: Fixer
    description: Mends what the checks or the review found
    triggers: [fix.begun]
    publishes: [task.built, task.blocked]
    backend: *agent
    writes: *all-but-the-tasks
    instructions: |
      An attempt at the task below is in the tree, and it failed:

      ${{ latest("attempt.failed").detail }}

      Find the cause of each point and mend it there. Add what is missing, and run the tests.
      Do not commit, and leave the task files alone.
    extra_instructions: [*task]

  escalate:
    description: Saves the attempt on a ref, goes back to the last good tree, and marks the task escalated
    triggers:
      [task.blocked, retry.exhausted, implementer.failed, fixer.failed, reviewer.failed, undo.failed,
       begin.failed, report.failed, accept.failed, retry.failed, begin_sync.failed, finish.failed]
    run:
      env:
        <<: *paths
        REASON: >-
          ${{ event.topic == "retry.exhausted"
          ? "it failed " + string(times("attempt.failed")) + " times, lastly with: " + string(latest("attempt.failed").summary)
          : event.topic + ": " + string(event.payload) }}
      command: |
        set -e
        ralph tools test forget >/dev/null
        ralph tools set-aside --reason "$REASON" --keep "$REVIEW" --keep "$SPEC/_ralph_loop"
        ralph tools plan track "$PLAN" escalate "$RALPH_ITEM" --status escalated --error "$REASON" >/dev/null
      ok: task.escalated

  # Cleanup has a scope of its own, so that it can be undone without the task.

  cleanup:
    description: Opens the scope for cleaning up
    triggers: [review.passed]
    for_each:
      items: '[item]'
      key: item.key + " cleanup"
      start: cleanup.start
      ok: [cleanup.kept, cleanup.undone]
      abort: [undo.failed]
      done: cleanup.done

  cleaner:
    name: Cleaner
    description: Removes what the work left lying about
    triggers: [cleanup.start]
    publishes: [cleanup.made]
    writes: *all-but-the-tasks
    instructions: |
      ${{ item.id }} has passed its review. Clean up the files that it changed, and no others:
      ${{ latest("diff.ready").files }}

      Remove debug output, scratch files and dead code, tidy the imports, and run the project's formatter.
      Behaviour must stay the same, and every test must stay. Do not commit.

  recheck:
    description: Runs the checks again on the cleaned code
    triggers: [cleanup.made]
    run: {command: *checks, ok: cleanup.kept, exits: {3: cleanup.kept}}

  undo:
    description: Goes back to the code that was reviewed
    triggers: [recheck.failed, cleaner.failed]
    run: {command: ralph tools set-aside --reason 'the cleanup was undone', ok: cleanup.undone}

  # Sync, and marking the task done

  begin_sync:
    description: Dates the cleanup
    triggers: [cleanup.done]
    run:
      env: *paths
      command: ralph tools plan track "$PLAN" sync "$RALPH_ITEM" --status reviewed --date cleanup_date
      ok: sync.begun

  syncer:
    name: Syncer
    description: Brings the spec's documents in line with the code
    triggers: [sync.begun]
    publishes: [spec.synced]
    writes:
      - ${{ latest("spec.found").dir }}/*.md
      - '!${{ latest("spec.found").plan }}'
      - '${{ latest("tasks.chosen").format == "task-files" ? item.file : nil }}'
    instructions: |
      The task below is built and reviewed; its diff is ${{ latest("spec.found").dir }}/_ralph_loop/review.diff.
      Where the code settled something that the spec's documents left open or put differently, record that in them.
      Never drop or soften a requirement. If the task has a file of its own, tick the criteria that are met there,
      and leave its front matter alone. Report as learnings what the later tasks should know, a line each.
    extra_instructions: [*task]

  finish:
    description: Marks the task completed
    triggers: [spec.synced, syncer.failed]
    run:
      env:
        <<: *paths
        LEARNED: ${{ join(latest("spec.synced")?.learnings ?? [], "\n") }}
        ERROR: '${{ event.topic == "syncer.failed" ? "the spec was not synced: " + string(event.payload) : "" }}'
      command: ralph tools plan track "$PLAN" update_done "$RALPH_ITEM" --status completed --date completed_date --learned "$LEARNED" --error "$ERROR"
      ok: task.marked

  commit:
    description: Commits the task's files, and none of yours
    triggers: [task.marked]
    when: params.commit
    run:
      env:
        <<: *paths
        MESSAGE: 'Ralph iteration ${{ event.payload.done }}: ${{ item.id }} - ${{ join(take(split(item.title, ""), 50), "") }}'
      command: ralph tools commit -m "$MESSAGE" --include "$PLAN" --include "$REVIEW" --include "$SPEC/*.md" --exclude "$SPEC/_ralph_loop"
      ok: task.done

  leave:
    description: Leaves the work uncommitted
    triggers: [task.marked]
    publish: task.done

  # The end

  settle:
    description: Completes the run, or names the tasks that are left
    triggers: [tasks.done]
    run:
      env:
        <<: *paths
        LEFT: ${{ join(concat(event.payload.failed, map(latest("tasks.chosen").blocked, .key)), ", ") }}
      command: |
        if ralph tools plan settle "$PLAN"; then
          ralph tools plan track "$PLAN" complete >/dev/null
        else
          ralph tools plan track "$PLAN" failed --error "left: $LEFT" >/dev/null
          exit 1
        fi
      ok: LOOP_COMPLETE
