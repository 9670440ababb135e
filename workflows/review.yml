# ralph run -H builtin:review -p "Review this branch against main"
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
    instructions: {file: builtin:review/reviewer.md}

  verifier:
    name: Verifier
    description: Confirms or drops each finding, and writes the review
    triggers: [findings.ready, report.refused]
    publishes: [gaps.found, review.ready]
    writes: []
    instructions:
      - {file: builtin:review/verifier.md}
      - {file: builtin:prompts/report-refused.md}

  report:
    use: builtin:parts/report
    triggers: [review.ready]
    with: {path: "${{ params.report }}"}
    topics: {this.saved: REVIEW_COMPLETE}
