cases:
  - name: two outside backends
    installed: [claude, codex, gemini]
    expect:
      trace: [..., risk.named@gemini, risk.named@codex, risks.reviewed, ...]
      shown: {risks_reviews: "Adversarial. Reviewers: gemini, codex."}

  - name: one, and a fresh claude
    installed: [claude, gemini]
    expect: {shown: {risks_reviews: "Partial. Reviewers: gemini, claude-reflection.", adviser@claude-reflection: claude}}

  - name: one, and the run's own backend
    installed: [codex, opencode]
    set: {cli.backend: opencode}
    expect: {shown: {risks_reviews: "Partial. Reviewers: codex, reflection.", adviser@reflection: opencode}}

  - name: none
    installed: [claude]
    expect: {turns: 2, shown: {risks_reviews: "Self-Reflection. Reviewers: claude-reflection."}}

  - name: those that are named, and no other
    installed: [claude, codex, gemini]
    params: {reviewers: pi}
    expect: {turns: 2, shown: {risks_reviews: "Named. Reviewers: pi.", adviser: pi}}

  - name: a member that fails holds nobody up
    installed: [codex, gemini]
    replies: {adviser@codex: {trouble: {class: usage_limit, retry: 3600}}}
    expect: {shown: {editor: '"failed":["codex"]'}}
