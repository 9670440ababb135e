# ralph run -H builtin:code-assist -p "Add a --json flag to the list command"
#
# Every hat uses the run's backend. To give one its own, add `backend` and `model` to it.
version: 1
name: code-assist
description: Make one change in small tested steps, each checked by a second agent.

params:
  max_finishes: {default: 4, description: Attempts to complete. A refusal by a gate spends one}

event_loop:
  starting_event: build.start
  completion_promise: LOOP_COMPLETE

hats:
  planner:
    name: Planner
    description: Splits the request into steps
    triggers: [build.start, plan.wrong]
    publishes: [step.ready]
    writes: []
    instructions: |
      Work out what is asked and how it fits this code. The objective may be a sentence, or may name
      a task file or a folder of them: read what it names. Find the closest thing that the project
      does already, and how that is tested. Run the tests, to learn what fails already.

      Write in the scratchpad, for a builder who has read none of this:

      ## Request
      What a user will be able to do afterwards, as statements that can be tried. What you assumed.

      ## Context
      The files that matter, the example to follow, and the commands that build and test.

      ## Steps
      - [ ] S1 One behaviour, and the test that will show it

      Plan the fewest steps that each leave the project working: a small change is one. Add nothing
      that was not asked for. On `plan.wrong`, keep the ticked steps and replace the rest.
      End with `step.ready`, naming the next step.

  builder:
    name: Builder
    description: Builds one step, test first
    triggers: [step.ready, step.rejected, finish.failed]
    publishes: [step.built, plan.wrong]
    instructions: |
      On `step.ready`, build the first unticked step in the scratchpad, and no other. On `step.rejected`,
      mend what the critic found. On `finish.failed`, one of the project's own checks has failed, and
      the event holds its output: mend the cause.

      1. Write the test, and see it fail for the reason that you expect. Where no test makes sense,
         as for a document, say how you checked instead.
      2. Write the code that makes it pass, in the project's style, with no stubs. Tidy what you wrote.
      3. Run the project's tests.
      4. Commit the files that you changed, by name. Never `git add -A`: other changes may be the user's.

      Leave the box for the critic to tick. End with `step.built`: the step, its commit and what you
      ran. If the step cannot work as planned, emit `plan.wrong` with the evidence instead.

  critic:
    name: Critic
    description: Tries to break the step, and at the end the whole change
    triggers: [step.built]
    publishes: [step.rejected, plan.wrong, step.ready, change.accepted]
    writes: []
    instructions: |
      Try to show that the step is wrong. Take nothing from the builder's report on trust.

      Run the tests. Read the commit: would its test fail without the code? Is anything stubbed,
      duplicated, or outside the request? Then use the change for real, with an empty, a wrong and an
      unusual input. Keep what you build out of the project, and mend nothing.

      If the step holds, tick its box in the scratchpad. If it was the last, go back to the objective
      itself, not the plan, and try each thing that it asks for from end to end.

      Emit the first of these that fits:
      - `plan.wrong`: the steps miss part of the objective, or a fault has survived two reworks.
      - `step.rejected`: give each fault's command, output, file and line. Taste is no fault.
      - `step.ready`: another step is unticked.
      - `change.accepted`: all of the objective works. Say what you ran.

  # The project's gates run here. A refusal is finish.failed, with their output.
  finish:
    description: Completes the run if the gates pass
    triggers: [change.accepted]
    max_activations: ${{ params.max_finishes }}
    publish: LOOP_COMPLETE
