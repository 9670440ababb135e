version: 1
description: Completes the run if the project's gates pass, and bounds how often that is tried.

outcomes:
  LOOP_COMPLETE: The gates pass.
  this.failed: The completion was refused. The payload is the gate's output, for a hat that can mend it.

params:
  max_finishes: {default: 4, description: Attempts to complete. A refusal by a gate spends one}

hats:
  this:
    description: Completes the run if the gates pass
    max_activations: ${{ params.max_finishes }}
    publish: LOOP_COMPLETE

example:
  hats:
    builder: {triggers: [task.start, finish.failed], publishes: [build.done], instructions: Do what the objective asks.}
    finish: {use: builtin:parts/finish, triggers: [build.done]}
