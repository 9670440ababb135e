version: 1
description: Sends the whole PRD round like one more story, beginning at its review, and completes the run if it passes.

outcomes:
  LOOP_COMPLETE: The finished work is approved.
  log_complete.done: The final review approves, and what is left is its commit.
  log_complete.failed: The approval could not be logged.

hats:
  reviewing:
    steps:
      whole:
        description: States the whole PRD as one story
        publish:
          topic: whole.stated
          payload:
            whole: true
            key: final
            id: final
            title: Final review
            commit: "chore: record the final review"
            text: >-
              Every story of `${{ latest("prd.found").path }}` passes. Together they must meet the objective and that file's
              goals${{ let list = prose(latest("prd.accepted").acceptance); list == "" ? "." : ", and these criteria:\n" + list }}
      final:
        description: Has the finished work reviewed as a whole
        for_each:
          items: "[event.payload]"
          key: item.key
          start: story.start
          ok: [story.passed]
          failed: [story.stuck, set_aside.failed]
          done: final.done

  # It comes first in the file, so it takes the approval from the hats that tidy and mark a story.
  log_complete:
    use: builtin:prd/log
    triggers: [review.approved]
    when: item.whole == true
    with: {step: complete, note: every story passes, verdict: APPROVED}

  finish:
    description: Completes the run
    triggers: [final.done]
    when: len(event.payload.failed) == 0
    publish: {topic: LOOP_COMPLETE, payload: ""}

  objection:
    description: Stops the run, since the final review still objects
    triggers: [final.done]
    run:
      - ralph
      - tools
      - stop
      - >-
        the final review is left:
        ${{ let result = event.payload.results[0]; result.topic == "story.stuck" ? result.payload.summary : result.reason }}
