defaults:
  installed: [claude, codex, gemini]
  payloads:
    design.opinion: {verdict: approve, findings: [], summary: Fine.}
    design.rejected: {summary: "not approved (open: F1)"}
    design.revised: {replies: []}

cases:
  - name: each reviewer gets the history of the one review
    payloads: {design.history: F1 Loses data}
    expect:
      turns: 2
      shown:
        design_history@codex: findings history design
        design_reviewer@codex: [Review DESIGN.md, F1 Loses data]
        design_reviewer@gemini: F1 Loses data

  - name: a rejection is answered and reviewed again
    steps: [design_verdict: design.rejected]
    expect:
      trace: [..., design.rejected, design.revised, design.replied, design.panel, ...]
      shown: {design_fixer: Amend DESIGN.md.}

  - name: when nobody answers, claude stands in, with the history
    replies:
      design_reviewer: {fail: crashed}
      design_verdict: [design.unreviewed, design.approved]
      design_recap: {design.recap: F1 Loses data}
    expect: {shown: {design_stand_in: [Falling back to claude-reflection, F1 Loses data]}}

  - name: a missing verdict costs a round, and approves nothing
    replies: {design_verdict: design.undecided}
    expect: {ending: max_activations, hat: design_round, turns: 6}
