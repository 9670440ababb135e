version: 1
description: Notes which tests pass before any work. Where it finds no runner, it asks nobody and goes on.

outcomes:
  this.taken: How the tests stand is recorded, or the project has no runner.
  this.failed: The project has tests, and they cannot run.

hats:
  this:
    description: Notes which tests pass before any work
    run: {command: ralph tools test baseline, ok: this.taken, exits: {3: this.taken}}

example:
  hats:
    outline:
      triggers: [task.start]
      steps:
        baseline: {use: builtin:parts/quiet-baseline}
        builder: {instructions: Meet the objective.}
        check: {use: builtin:parts/verify, topics: {this.passed: LOOP_COMPLETE}}
