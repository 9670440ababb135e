version: 1
description: Chooses backends that did not do the work, and opens a scope for each at once. You supply the agent.

inputs:
  answer: {description: The topic with which a member answers}
  failure: {description: "The topic of a member that fails, such as critic.failed"}
  subject:
    description: Any value for the members, computed outside their scopes. It is the `subject` of the panel's payload
    default: ${{ this }}

outcomes:
  this.reviewed: Every member has answered or failed. The payload is that of a for_each.
  this.review: A member's scope has opened. `item` has its `name` and its `backend`, which is empty for the run's own.

params:
  reviewers: {default: [], names: backends, description: Backends that review. Empty chooses from what is installed}

hats:
  this_round:
    publish:
      topic: this.panel
      payload:
        subject: ${{ inputs.subject }}
        tier: >-
          ${{ len(params.reviewers) > 0 ? "Named"
            : ["Self-Reflection", "Partial", "Adversarial"][count(["gemini", "codex"], # in installed)] }}
        backends: '${{ len(params.reviewers) > 0 ? params.reviewers : filter(["gemini", "codex"], # in installed) }}'
        # A fresh process of the usual backend fills a panel that is short, or stands in for one that fails.
        stand_in: >-
          ${{ len(params.reviewers) == 0 && "claude" in installed
            ? {name: "claude-reflection", backend: "claude"} : {name: "reflection", backend: ""} }}

  this_reviews:
    triggers: [this.panel]
    announce: >-
      Review tier: ${{ event.payload.tier }}. Reviewers: ${{ let panel = event.payload;
      join(concat(panel.backends, panel.tier in ["Named", "Adversarial"] ? [] : [panel.stand_in.name]), ", ") }}.
    for_each:
      items: >-
        let panel = event.payload;
        let members = map(panel.backends, ({name: #, backend: #}));
        panel.tier in ["Named", "Adversarial"] ? members : concat(members, [panel.stand_in])
      key: item.name
      concurrency: 8
      start: this.review
      ok: ["${{ inputs.answer }}"]
      failed: ["${{ inputs.failure }}"]
      done: this.reviewed

example:
  hats:
    risks:
      use: builtin:parts/panel
      triggers: [task.start]
      with: {answer: risk.named, failure: adviser.failed}
    adviser:
      triggers: [risks.review]
      publishes: [risk.named]
      backend: ${{ item.backend }}
      on_trouble: fail
      writes: []
      instructions: Name the greatest risk in the objective.
    editor:
      triggers: [risks.reviewed]
      publishes: [LOOP_COMPLETE]
      instructions: Sum up the answers in RISKS.md.
