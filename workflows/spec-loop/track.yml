version: 1
description: Gives the scope's task a status, and records the step in fix_plan.json.

inputs:
  step: {description: The step that comes next}
  status: {description: The task's new status}
  date: {default: "", description: A field of its front matter to set to today}
  retries: {default: 0, description: How often it has been tried again}
  learnings: {default: [], description: Lines to add to the learnings}
  error: {default: "", description: What went wrong}

outcomes:
  this.done: It is recorded. The payload's `done` counts the finished tasks.
  this.failed: It could not be recorded.

hats:
  this:
    description: Marks the task ${{ inputs.status }}
    run:
      command:
        - ralph
        - tools
        - plan
        - track
        - --status=${{ inputs.status }}
        - '${{ inputs.date != "" ? "--date=" + inputs.date : nil }}'
        - --retries=${{ inputs.retries }}
        - --learned=${{ join(inputs.learnings, "\n") }}
        - --error=${{ inputs.error }}
        - --
        - ${{ latest("spec.found").plan }}
        - ${{ inputs.step }}
        - ${{ key }}
      ok: this.done
