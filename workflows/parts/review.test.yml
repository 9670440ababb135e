defaults:
  payloads:
    code.opinion: {verdict: approve, findings: [], summary: Fine.}
    code.rejected: {summary: "not approved (open: F1)"}
    code.revised: {replies: []}

cases:
  - name: the reviewer is told where the diff is
    expect:
      trace: [..., code.changed, code.history, code.opinion, code.approved, LOOP_COMPLETE]
      shown: {code_diff: -o .planning/reviews/code/changes.diff, code_reviewer: .planning/reviews/code/changes.diff}

  - name: the next round starts from a fresh diff and the history
    steps: [code_verdict: code.rejected, code_history: {code.history: F1 Loses data}]
    expect:
      trace: [..., code.rejected, code.revised, code.replied, code.changed, ..., code.approved, ...]
      shown: {code_reviewer: F1 Loses data}

  - name: at the cap, what is open is written down
    replies: {code_verdict: code.rejected}
    expect:
      never: [code.approved]
      turns: 5
      shown: {code_leftovers: --unresolved .planning/reviews/code/unresolved.md}

  - name: nobody reviews an empty diff
    steps: [code_diff: code.empty]
    expect: {never: [code_reviewer]}
