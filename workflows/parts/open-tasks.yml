version: 1
description: Reads a plan, and freezes the tasks that can run, in running order.

inputs:
  plan: {description: "A tasks.md, a prd.json or a folder of TASK files"}
  options: {default: [], description: "Further options for `ralph tools plan open`"}

outcomes:
  this.opened: The payload's `tasks` are those to run.

params:
  from_task: {default: "", description: The first task to take}
  to_task: {default: "", description: The last task to take}
  optional: {default: false, description: Take optional tasks too}

hats:
  this:
    description: Lists the tasks of the range that can run, and freezes them for this pass
    run:
      command:
        [ralph, tools, plan, open, "--from=${{ params.from_task }}", "--to=${{ params.to_task }}",
         "--optional=${{ params.optional }}", "${{ inputs.options }}", --, "${{ inputs.plan }}"]
      ok: this.opened

example:
  hats:
    outline:
      triggers: [task.start]
      steps:
        plan: {use: builtin:parts/open-tasks, with: {plan: tasks.md, options: [--reopen, blocked]}}
        finish: {publish: {topic: LOOP_COMPLETE, payload: "${{ len(event.payload.tasks) }} tasks are open."}}
