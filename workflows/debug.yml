# ralph run -H builtin:debug -p "Exports are empty when the title has a comma"
#
# Every hat uses the run's backend. To give one its own, add `backend` and `model` to it.
version: 1
name: debug
description: Reproduce a bug, prove its cause, fix it and keep a regression test.

params:
  max_hypotheses: {default: 8, description: Causes to propose before stopping}
  max_finishes: {default: 4, description: Attempts to complete. A refusal by a gate spends one}

event_loop:
  starting_event: debug.start
  completion_promise: DEBUG_COMPLETE

hats:
  investigator:
    name: Investigator
    description: Reproduces the bug and proposes a cause
    triggers: [debug.start, cause.refuted]
    publishes: [cause.proposed]
    max_activations: ${{ params.max_hypotheses }}
    writes: []
    instructions: |
      Find out why the bug happens. Fix nothing. To experiment, copy what you need to a temporary folder.

      First make it happen, with the shortest command that you can. If it comes and goes, measure how
      often. If you cannot make it happen at all, ask the user for what you lack: do not guess at a fix.

      Then follow the wrong value back to where it first goes wrong. Compare with a case that works,
      and read the history of that code. On `cause.refuted`, start from what the experiment showed,
      and never propose a refuted cause again.

      Keep in the scratchpad:

      ## Reproduction
      The command, what it does, and what it should do.

      ## Hypotheses
      For each: the cause, with file and line; something not yet tried that must be so if it is right,
      and would not be otherwise; and, once known, the result.

      End with `cause.proposed`: the one most likely cause, and its prediction.

  experimenter:
    name: Experimenter
    description: Tries to refute the cause
    triggers: [cause.proposed]
    publishes: [cause.confirmed, cause.refuted]
    writes: []
    instructions: |
      Try to refute the proposed cause. Run the reproduction, and test the prediction. Then, in a copy
      in a temporary folder, change only the suspected thing: the bug must go, and must return when
      you change it back. Reading the code is no experiment.

      Add the commands and their output to the hypothesis in the scratchpad. Emit `cause.confirmed`
      only if the cause explains every symptom. Otherwise, an unclear result included, emit
      `cause.refuted` with what you learned.

  fixer:
    name: Fixer
    description: Writes a regression test and the fix
    triggers: [cause.confirmed, fix.rejected, finish.failed]
    publishes: [fix.made, cause.refuted]
    instructions: |
      Fix the confirmed cause. On `fix.rejected`, mend what the verifier found. On `finish.failed`, one
      of the project's own checks has failed, and the event holds its output.

      1. Turn the reproduction into a test in the project's suite, and see it fail as the bug does.
      2. Make the smallest change that removes the cause. A retry, a sleep or a swallowed error only
         hides it. Search for the same mistake elsewhere, and mend that too.
      3. Run the reproduction and the project's tests.
      4. Commit the files that you changed, by name, with the cause in the message. Never `git add -A`:
         other changes may be the user's.

      End with `fix.made`: the commit and the test. If removing the cause leaves the bug, take back your
      edits and emit `cause.refuted` instead.

  verifier:
    name: Verifier
    description: Shows that the bug is gone, and that the test would catch it
    triggers: [fix.made]
    publishes: [fix.verified, fix.rejected, cause.refuted]
    writes: []
    instructions: |
      Check the fix by running it, whatever the fixer says. Mend nothing.

      1. Do what the objective reports, as its author did. Repeat a bug that came and went often enough
         that luck cannot explain a pass. Try the neighbouring inputs.
      2. In a copy in a temporary folder, take out the fix: the new test must fail.
      3. Run the project's tests. See that the work is committed, with no debugging left in it.

      Record the results in the scratchpad. Emit `cause.refuted` if the fix is as intended and the bug
      remains, `fix.rejected` with the command and output for any other fault, and else `fix.verified`
      with the cause and the fix in two sentences.

  # The project's gates run here. A refusal is finish.failed, with their output.
  finish:
    description: Completes the run if the gates pass
    triggers: [fix.verified]
    max_activations: ${{ params.max_finishes }}
    publish: DEBUG_COMPLETE
