defaults:
  payloads:
    api.opinion: {verdict: approve, findings: [], summary: Fine.}
    api.rejected: {summary: "not approved (open: F1)"}
    api.revised: {replies: [{id: F1, fixed: true, text: Renamed it.}]}

cases:
  - name: the review takes its name from the entry
    expect:
      never: [api_fixer]
      shown: {api_verdict: "record api --source reviewer --write .planning/reviews/api/review-{round}.md"}

  - name: a rejection is answered, and the replies are filed
    steps: [api_verdict: api.rejected]
    expect:
      trace: [..., api.rejected, api.revised, api.replied, ..., api.approved, LOOP_COMPLETE]
      shown: {api_fixer: "open: F1", api_replies: Renamed it.}

  - name: an opinion without a verdict is not filed
    replies: {critic: {api.opinion: {findings: [], summary: Fine.}}}
    expect: {ending: consecutive_failures, never: [api_verdict]}
