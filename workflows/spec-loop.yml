# ralph run -H builtin:spec-loop --param spec=docs/specs/001-login
# ralph run -H builtin:spec-loop --step        (the spec of this branch, a step a call)
version: 1
name: spec-loop
description: Take a spec's TASK files through implementation, review, cleanup and sync.

params:
  spec: {default: "", description: "The spec's folder or name. By default it is found from the branch"}
  max_attempts: {default: 3, description: Attempts at a task before it is escalated}

event_loop:
  prompt: Implement the tasks of the spec, one at a time.
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800, refusal_limit: 3}
  stall_limit: 0
  max_consecutive_failures: 3

x-paths:
  - &plan '${{ latest("spec.found").plan }}'
  # Backlog.md, whose files are named "task-1 - Title.md", would take a review in its folder for a task.
  - &review >-
    ${{ latest("spec.found").dir }}/${{ (item.file ?? "") matches " - [^/]*$" ? "reviews" : "tasks"
    }}/${{ replace(key, "/", "-") }}--review.md
  - &state '${{ latest("spec.found").dir }}/_ralph_loop'
  # Only ralph writes a task's status, and no task rewrites its own criteria.
  - &all_but_the_tasks ["**", '!${{ latest("spec.found").plan }}']

x-builder: &builder
  publishes: [task.built, task.blocked]
  # A task may name its own agent CLI.
  backend: '${{ item.agent in installed ? item.agent : "" }}'
  writes: *all_but_the_tasks

hats:
  the_run:
    triggers: [work.start, work.resume]
    steps:
      find:
        description: Finds the spec's folder
        run:
          command:
            [ralph, tools, spec, find, --in, docs/specs, --in, specs, --in, .kiro/specs,
             '--file=${{ run.prompt_path != "" ? run.prompt_path : run.prompt[:200] }}', --, "${{ params.spec }}"]
          ok: spec.found
      choose:
        use: builtin:parts/open-tasks
        topics: {this.opened: tasks.chosen}
        with:
          plan: *plan
          # `ralph run --continue` tries the escalated tasks again.
          options: [--context, --track=choose_task, '${{ times("work.resume") > 0 ? "--reopen=escalated" : nil }}']
      task:
        use: builtin:parts/each-task
        ids: {this: tasks, this_fault: fault, this_aside: escalate}
        topics: {this.passed: task.done, this.faulted: attempt.failed}
        with:
          faults: [check.failed, check.refused, submit.failed, diff.failed, review.rejected, commit.failed]
          give_up:
            [retry.exhausted, implementer.failed, fixer.failed, reviewer.failed, undo.failed,
             begin.failed, report.failed, accept.failed, retry.failed, begin_sync.failed, finish.failed]
          keep: [*review, *state]
          failed: [task.escalated]
      whole:
        use: builtin:parts/prove
        with: {whole: true, exclude: &papers [*plan, *state, '${{ latest("spec.found").dir }}/*/*--review.md']}
      settle:
        description: Completes the run, or names the tasks that are left
        run:
          command: [ralph, tools, plan, settle, *plan, --track=complete, --track-left=failed]
          stdin: ${{ latest("tasks.done") }}
          ok: LOOP_COMPLETE

  objection:
    description: Stops the run if the proof of the whole meets a refusal
    triggers: [whole.refused]
    run: [ralph, tools, stop, "The tests may not change so. ${{ event.payload }}"]

  one_task:
    triggers: [task.start]
    steps:
      begin: {use: builtin:spec-loop/track, with: {step: implementation, status: in_progress, date: started_date}}
      implementer:
        <<: *builder
        name: Implementer
        description: Builds one task
        instructions:
          - {file: builtin:spec-loop/implementer.md}
          - {file: builtin:prompts/declare.md}
          - {file: builtin:prompts/checks.md}
          - {file: builtin:spec-loop/task.md}
      check: {use: builtin:parts/prove, with: {checks: "${{ concat(params.checks, item.checks ?? []) }}", exclude: *papers}}
      submit:
        use: builtin:spec-loop/track
        with: {step: review, status: implemented, date: implemented_date, retries: '${{ times("retry.done") }}'}
      diff:
        description: Saves the real diff for the reviewer
        run:
          command:
            [ralph, tools, diff, -o, '${{ latest("spec.found").dir }}/_ralph_loop/review.diff',
             '--allow-empty=${{ latest("task.built").already_met == true }}',
             --exclude, *plan, --exclude, *review, --exclude, *state]
          ok: diff.ready
      review: {use: builtin:spec-loop/review, with: {report: *review}}
      cleanup:
        use: builtin:parts/tidy
        when: latest("diff.ready")?.files != []
        ids: {this_agent: cleaner, this_check: recheck, this_undo: undo}
        tune: {cleaner: {name: Cleaner}}
        with: {instructions: {file: builtin:spec-loop/cleaner.md}, writes: *all_but_the_tasks, exclude: *papers}
      sync: {use: builtin:spec-loop/finish, with: {report: *review}}

  fixing:
    triggers: [attempt.failed]
    steps:
      retry:
        use: builtin:spec-loop/track
        description: The circuit breaker
        max_activations: ${{ max(params.max_attempts - 1, 0) }}
        with: {step: fix, status: in_progress, retries: '${{ times("attempt.failed") }}'}
      fixer:
        <<: *builder
        name: Fixer
        description: Mends what the checks or the review found
        instructions:
          - {file: builtin:spec-loop/fixer.md}
          - {file: builtin:prompts/declare.md}
          - {file: builtin:prompts/checks.md}
          - {file: builtin:spec-loop/task.md}
          - 'Why it failed: ${{ prose(latest("attempt.failed").detail) }}'

  escalating:
    triggers: [task.stuck]
    steps:
      mark_escalated:
        use: builtin:spec-loop/track
        with: {step: escalate, status: escalated, error: "${{ event.payload.summary }}"}
      escalated:
        description: Ends the task, saying why and where its attempt is
        triggers: [mark_escalated.failed]
        publish: {topic: task.escalated, payload: '${{ latest("task.stuck") }}'}
