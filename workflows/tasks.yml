# ralph run -H builtin:tasks -p "what to build" --param name=login
# ralph run -H builtin:tasks -P specs/login/tasks.md
# ralph run -H builtin:tasks                         (the current spec)
version: 1
name: tasks
description: Write a spec's research, requirements, design and tasks.md, then run the tasks, in parallel where marked.

params:
  max_retries: {default: 5, description: Further attempts at a task before it is set aside}
  concurrency: {default: 3, description: "How many [P] tasks run at once. With 1 there are no worktrees"}
  copy: {default: [], description: "Globs of more uncommitted files that a worktree needs, such as dev.db"}

event_loop:
  prompt: Carry on with the current spec.
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800, refusal_limit: 3}
  stall_limit: 0
  max_consecutive_failures: 3

events:
  task.built:
    description: You have done all that you can. ralph checks it next.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string}
        learnings: {type: array, items: {type: string}, description: what later tasks should know}
        manual: {type: array, items: {type: string}, description: any step of the task that you left for a person}

x-paths:
  - &plan '${{ latest("spec.found").plan }}'
  - &progress '${{ latest("spec.found").progress }}'

hats:
  spec: {use: builtin:tasks/spec, triggers: [work.start, work.resume]}

  the_run:
    triggers: [branch.ready]
    steps:
      documents: {use: builtin:tasks/documents}
      commit_spec:
        use: builtin:tasks/commit
        with:
          message: 'docs(spec): ${{ times("tasks.ready") == 0 ? "add" : "update" }} spec for ${{ latest("spec.found").name }}'
          options:
            - --include=${{ latest("spec.found").dir }}/{research,requirements,design}.md
            - --exclude=specs/.current-spec
      accept: {use: builtin:parts/open-tasks, with: {plan: *plan, options: [--context]}, topics: {this.opened: tasks.ready}}
      task:
        use: builtin:parts/each-task
        ids: {this: tasks, this_fault: fault, this_aside: set_aside}
        topics: {this.passed: task.done, this.faulted: attempt.failed}
        with:
          faults: [task.unfinished, verify.failed, verify.refused, qa.rejected,
                   tick.failed, finish_progress.failed, finish.failed]
          give_up: [executor.exhausted, executor.failed, qa.failed]
          # A checkpoint stands for all that comes before it.
          after: 'item.checkpoint ? map(event.payload.tasks[:index], .key) : item.depends_on'
          concurrency: ${{ params.concurrency }}
          # A group ends with its phase.
          parallel: >-
            let before = event.payload.tasks[max(index - 1, 0)];
            params.concurrency > 1 && item.parallel && (before.phase == item.phase || !before.parallel)
          copy: ['${{ let spec = latest("spec.found"); spec.dir == "." ? spec.plan : spec.dir }}', "${{ params.copy }}"]
          shared: [*plan, *progress]
      tick_parents:
        description: Makes the plan agree with the results. What is left is named once that is committed
        run: {command: [ralph, tools, plan, settle, *plan], ok: parents.ticked, fail: parents.ticked}
      wrap_up:
        use: builtin:tasks/commit
        with:
          message: 'docs(spec): update progress for ${{ latest("spec.found").name }}'
          learnings: ${{ flatten(map(filter(latest("tasks.done").results, .ok), .payload.learnings)) }}
          options: ["--exclude=**"]
      settle:
        description: Names the tasks that are left, if any are
        run: {command: [ralph, tools, plan, settle, *plan], stdin: '${{ latest("tasks.done") }}'}
      regression:
        use: builtin:parts/prove
        with:
          whole: true
          checks: '${{ concat(params.checks, latest("tasks.ready").checks ?? []) }}'
          exclude: [*plan, *progress]
          spec: ${{ latest("spec.found").dir }}/requirements.md
        topics: {this.passed: LOOP_COMPLETE}

  objection:
    description: Stops the run, since a change to the tests was not approved
    triggers: [regression.refused]
    run: [ralph, tools, stop, "A change to the tests was refused. ${{ event.payload }}"]

  # One task. It is done when its executor has signalled, has left no step to a
  # person, its Verify and its proof have passed, and its box is ticked and committed.

  executor:
    name: Executor
    description: Does one task
    triggers: [task.start, attempt.failed]
    # A checkpoint skips its executor until something fails.
    when: event.topic == "attempt.failed" || !item.checkpoint
    publishes: [task.built, task.blocked]
    max_activations: ${{ params.max_retries + 1 }}
    # Only ralph ticks a box, and no task rewrites a Verify command.
    writes: ["**", '!${{ latest("spec.found").plan }}', '!${{ latest("spec.found").progress }}']
    instructions:
      - {file: builtin:tasks/executor.md}
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:tasks/task.md}

  one_task:
    triggers: [task.built]
    steps:
      judge: {use: builtin:tasks/judge}
      tick:
        description: Ticks the task's box
        triggers: [verify.passed]
        run: [ralph, tools, plan, mark, --boxes, --, *plan, "${{ key }}"]
      finish:
        use: builtin:tasks/commit
        with:
          message: >-
            ${{ let name = latest("spec.found").name; item.commit != "" ? item.commit
            : item.no_commit || item.checkpoint ? "chore(" + name + "): complete task " + item.id
            : "feat(" + name + "): " + item.title }}
          learnings: &learnings ${{ latest("task.built")?.learnings ?? [] }}
          add_only: ${{ item.parallel }}
      hand_over:
        description: Carries the learnings out of a worktree, in case git ignores .progress.md
        publish: {topic: task.done, payload: {learnings: *learnings}}
