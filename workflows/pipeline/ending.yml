version: 1
description: Completes the run, saying how the reviews and the tests stand and what was committed.

outcomes:
  LOOP_COMPLETE: The project's own gates pass.
  finish.failed: One of them does not.

hats:
  ending:
    steps:
      list_reviews: {run: {command: ralph tools findings list, ok: reviews.listed}}
      list_commits: {run: {command: ralph tools commits, ok: commits.listed}}
      finish:
        publish:
          topic: LOOP_COMPLETE
          payload: |
            ${{ let left = filter(latest("reviews.listed").reviews, !.approved || len(.questions) > 0);
                len(left) == 0 ? "Every review approved." : "UNRESOLVED: the work went on with these reviews open. " +
                "See each unresolved.md under .planning/reviews.\n- " + join(map(left, .summary), "\n- ") }}
            Review ${{ latest("final.reported").summary }}. See .planning/reviews/final/review-summary.md.
            ${{ latest("whole.passed").summary }}
            ${{ event.payload.commits | map(.commit[:10] + " " + .subject) | join("\n") }}
