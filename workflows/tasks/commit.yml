version: 1
description: Brings .progress.md up to date, and commits it with the plan and the scope's work.

inputs:
  message: {description: The commit's message}
  learnings: {default: [], description: Lines to add to the learnings}
  add_only: {default: false, description: "Change no line of .progress.md, so that worktrees can merge"}
  options: {default: [], description: "Further options for `ralph tools commit`"}

outcomes:
  this.done: All is committed.
  this_progress.failed: .progress.md could not be written.
  this.failed: The commit was refused.

x-paths:
  - &plan '${{ latest("spec.found").plan }}'
  - &progress '${{ latest("spec.found").progress }}'

hats:
  committing:
    steps:
      this_progress:
        description: Notes the progress
        run:
          [ralph, tools, plan, progress, '--learned=${{ join(inputs.learnings, "\n") }}',
           "--add-only=${{ inputs.add_only }}", --, *plan, *progress]
      this:
        description: Commits the plan, the progress and the work
        run: [ralph, tools, commit, -m, "${{ inputs.message }}", --add, *plan, --add, *progress, "${{ inputs.options }}"]
