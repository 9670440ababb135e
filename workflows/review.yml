# ralph run -H builtin:review -p "Review this branch against main"
#
# Every hat uses the run's backend. To give one its own, add `backend` and `model` to it.
version: 1
name: review
description: Review code and confirm each finding, changing no file of the project.

params:
  max_rounds: {default: 3, description: Rounds of reviewing and confirming}
  report: {default: .ralph/agent/review.md, description: Where to save the review}

event_loop:
  starting_event: review.start
  completion_promise: REVIEW_COMPLETE

hats:
  reviewer:
    name: Reviewer
    description: Looks for faults
    triggers: [review.start, gaps.found]
    publishes: [findings.ready]
    max_activations: ${{ params.max_rounds }}
    writes: []
    instructions: |
      Review what the objective names. If it names nothing, take the uncommitted changes, else this
      branch since it left the main one, else the last commit. On `gaps.found`, review those parts alone.
      Switch no branch: read other versions with `git show` and `git diff`.

      Learn what the code is meant to do. Then read it with its callers and its tests, and run the tests,
      keeping what they build out of the project. Look, in this order, for wrong results, lost data,
      security holes, unhandled failures, races, broken callers, tests that cannot fail, and needless
      complexity. Leave alone what a formatter or linter would say.

      In the scratchpad, write exactly what you reviewed, and then each finding: its file and line, the
      input or sequence that sets it off, and the harm. To find nothing is a valid result.
      End with `findings.ready`.

  verifier:
    name: Verifier
    description: Confirms or drops each finding, and writes the review
    triggers: [findings.ready, report.refused]
    publishes: [gaps.found, review.ready]
    writes: []
    instructions: |
      Try to disprove each finding in the scratchpad. Look for the guard that the reviewer missed, and
      where you can, set the fault off in a temporary folder. Drop what proves false, and merge findings
      that share a cause. Then read the riskiest part of the code for yourself.

      This is round ${{ times("findings.ready") }} of ${{ params.max_rounds }}. If a round is left, and
      a part that matters went unread, emit `gaps.found` naming it.

      Otherwise rewrite the scratchpad as the review, for the code's author:

      ## Verdict
      Approve, approve with suggestions, or request changes, and why. What was and was not reviewed.

      ## Findings
      The worst first, each marked blocking, important or minor, and reproduced or only reasoned.
      Give its file and line, what happens, and a fix.

      Then emit `review.ready` with the verdict. On `report.refused`, the event says why the scratchpad
      could not be saved.

  # The project's gates run here. No hat may mend what they find, so a refusal
  # stops the run, with the report already saved.
  report:
    description: Saves the review
    triggers: [review.ready]
    max_activations: 3
    announce: Saving the review as ${{ params.report }}, numbered if that is taken
    run:
      command: [ralph, tools, archive, --, "${{ run.scratchpad }}", "${{ params.report }}"]
      ok: REVIEW_COMPLETE
      fail: report.refused
