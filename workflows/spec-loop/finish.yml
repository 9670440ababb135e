version: 1
description: Brings the spec in line with a reviewed task, marks the task completed, and commits it.

inputs:
  report: {description: "The review's file, which is committed too"}

outcomes:
  task.done: The task is completed.
  begin_sync.failed: The cleanup could not be dated.
  finish.failed: The task could not be marked.
  commit.failed: The commit was refused.

params:
  commit: {default: true, description: Commit each task}

events:
  spec.synced:
    schema:
      type: object
      properties:
        learnings: {type: array, items: {type: string}}

hats:
  finishing:
    steps:
      begin_sync:
        use: builtin:spec-loop/track
        description: Dates the cleanup
        with: {step: sync, status: reviewed, date: cleanup_date}
      syncer:
        name: Syncer
        description: Brings the spec's documents in line with the code
        publishes: [spec.synced]
        writes:
          - ${{ latest("spec.found").dir }}/*.md
          - '!${{ latest("spec.found").plan }}'
          - '${{ latest("tasks.chosen").format == "task-files" ? item.file : nil }}'
        instructions: [{file: builtin:spec-loop/syncer.md}, {file: builtin:spec-loop/task.md}]
      finish:
        use: builtin:spec-loop/track
        triggers: [syncer.failed]
        topics: {this.done: task.marked}
        with:
          step: update_done
          status: completed
          date: completed_date
          learnings: ${{ latest("spec.synced")?.learnings ?? [] }}
          error: '${{ event.topic == "syncer.failed" ? "the spec was not synced: " + string(event.payload) : "" }}'
      commit:
        description: Commits the task's files, and none of yours
        when: params.commit
        run:
          - ralph
          - tools
          - commit
          - -m
          - 'Ralph iteration ${{ event.payload.done }}: ${{ item.id }} - ${{ join(take(split(item.title, ""), 50), "") }}'
          - --include=${{ latest("spec.found").plan }}
          - --include=${{ inputs.report }}
          - --include=${{ latest("spec.found").dir }}/*.md
          - --exclude=${{ latest("spec.found").dir }}/_ralph_loop
      leave: {description: Ends the task, publish: task.done}
