version: 1
description: Gives each task of a plan a scope. A stuck task is set aside, and those that do not depend on it go on.

inputs:
  tasks: {default: event.payload.tasks, description: "An expression for the tasks that `ralph tools plan open` gave"}
  faults: {description: "Topics that fail one attempt. Each comes back as this.faulted, for the hat that tries again"}
  give_up: {description: "Topics that set the task aside: at least the .exhausted of the hat that counts attempts"}
  failed: {default: [this.stuck], description: Topics that end a task as failed. Name another to act on this.stuck first}
  keep: {default: [], description: "Globs of files that stay when a task is set aside, such as its reviews"}
  after: {default: item.depends_on, description: An expression for the keys of the tasks that one waits for}
  concurrency: {default: null, description: How many tasks run at once}
  parallel: {default: null, description: An expression for whether a task runs beside others in a worktree}
  copy: {default: null, description: Globs of uncommitted files that a worktree needs}
  shared: {default: null, description: "Globs of files that all the worktrees edit, such as the plan"}

outcomes:
  this.done: Every task has ended. Give the payload to `ralph tools plan settle`.

events:
  this.built:
    description: The work is ready for ralph's checks and for review.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string}
        already_met: {type: boolean, description: true if no change was needed}
  this.blocked:
    description: >-
      The task cannot be done as written, or only a person can unblock it. Say why, and what they must do.
      Prefer it to a question, which holds up every other task.

hats:
  this:
    description: Takes the tasks in order, each after those that it depends on
    for_each:
      items: ${{ inputs.tasks }}
      key: item.key
      after: ${{ inputs.after }}
      allow_empty: true
      concurrency: ${{ inputs.concurrency }}
      parallel: ${{ inputs.parallel }}
      isolate: ${{ inputs.parallel }}
      copy: ${{ inputs.copy }}
      shared: ${{ inputs.shared }}
      start: this.start
      ok: [this.passed]
      failed: ${{ inputs.failed }}
      # No task may start on a tree that could not be put back.
      abort: [this_aside.failed]
      done: this.done

  this_fault:
    description: Puts every way to fail in one form
    triggers: ["${{ inputs.faults }}"]
    publish:
      topic: this.faulted
      payload:
        topic: ${{ event.topic }}
        summary: '${{ type(event.payload) == "map" ? event.payload.summary : event.payload }}'
        detail: ${{ event.payload }}

  this_aside:
    description: Saves a stuck task's attempt on a ref, and goes back to the last good tree
    triggers: [this.blocked, "${{ inputs.give_up }}"]
    run:
      command:
        - ralph
        - tools
        - set-aside
        - --forget-tests
        - '${{ map(inputs.keep, "--keep=" + #) }}'
        - >-
          --reason=${{ event.topic endsWith ".exhausted"
          ? "it failed " + string(times("this.faulted")) + " times, lastly with: " + string(latest("this.faulted")?.summary)
          : event.topic + ": " + string(event.payload) }}
      ok: this.stuck

example:
  event_loop: {starting_event: work.start}
  hats:
    plan:
      triggers: [work.start]
      steps:
        read: {use: builtin:parts/open-tasks, with: {plan: tasks.md}}
        task:
          use: builtin:parts/each-task
          with: {faults: [check.failed], give_up: [builder.exhausted, builder.failed]}
        settle: {run: {command: ralph tools plan settle tasks.md, ok: LOOP_COMPLETE}}
    one_task:
      triggers: [task.start, task.faulted]
      steps:
        builder: {publishes: [task.built, task.blocked], max_activations: 2, instructions: "${{ item.text }}"}
        check: {run: {command: make test, check: true, ok: task.passed}}
