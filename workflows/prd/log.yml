version: 1
description: Adds a line to progress.txt. With a verdict, it also ends the iteration.

inputs:
  step: {description: The step's name}
  note: {description: What happened}
  verdict: {default: "", description: "APPROVED or REJECTED, for the iteration's status.json"}

outcomes:
  this.done: The line is written.
  this.failed: It could not be written.

hats:
  this:
    description: Adds a line to progress.txt
    run:
      command:
        [ralph, tools, attempt, log, '--in=${{ latest("attempt.begun")?.dir }}',
         "--story=${{ item?.id }}", "--verdict=${{ inputs.verdict }}",
         --, '${{ latest("prd.found").dir }}/progress.txt', "${{ inputs.step }}", "${{ inputs.note }}"]
      ok: this.done
