version: 1
description: Writes up the review, commits the fix, and completes the run if the project's gates pass.

outcomes:
  LOOP_COMPLETE: The fix is committed. The payload says whether the reviewers approved it.
  gate.refused: One of the project's own gates refused. The payload is its output.

hats:
  closing:
    steps:
      summary:
        run:
          command: [ralph, tools, findings, report, fix,
                    --summary, .planning/diagnosis/review-summary.md, --unresolved, .planning/diagnosis/unresolved.md,
                    '--stop-at-critical=${{ params.on_unresolved == "stop" }}']
          ok: fix.reported
      commit:
        run:
          command: [ralph, tools, commit, --exclude, .planning, --exclude, "${{ run.prompt_path }}", -m,
                    'fix: ${{ times("finish.failed") == 0 ? latest("case.opened").summary : "pass the project''s gates" }}']
          ok: fix.committed
      finish:
        publish:
          topic: LOOP_COMPLETE
          payload: |
            ${{ let review = latest("fix.reported");
                (review.approved ? "" : "UNRESOLVED: ") + "Review " + review.summary +
                ". See .planning/diagnosis/" + (review.approved ? "fix-report.md" : "unresolved.md") }}
            ${{ latest("proof.passed").summary }}
            ${{ event.payload.summary }}

  project_gate:
    description: Sends the output of one of the project's own gates to the fixer.
    triggers: [finish.failed]
    max_activations: 3
    publish: gate.refused
