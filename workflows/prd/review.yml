version: 1
description: A critic reads the diff, beside a security reviewer if the PRD calls for one. All must approve.

outcomes:
  review.approved: Every reviewer approved.
  review.rejected: One objected, or gave no verdict.
  verdict.failed: The reviews could not be recorded.

params:
  critic: {default: architect, description: "Who signs off: architect, critic, code-reviewer, or a backend such as codex"}

events:
  review.given:
    description: Your review.
    schema:
      type: object
      required: [verdict, summary]
      properties:
        verdict: {enum: [APPROVED, REJECTED]}
        summary: {type: string}
        findings:
          type: array
          items:
            type: object
            required: [severity, text]
            properties: {id: {type: string}, severity: {enum: [CRITICAL, WARNING, INFO]}, text: {type: string}}

hats:
  reviewers:
    description: Asks the critic, and beside it a security reviewer if the PRD calls for one
    for_each:
      items: 'latest("prd.accepted").security_relevant ? ["critic", "security"] : ["critic"]'
      concurrency: 2
      start: review.start
      ok: [review.given]
      failed: [critic.failed, security.failed]
      done: reviews.done

  security:
    name: Security reviewer
    description: Looks for ways to abuse the change
    triggers: [review.start]
    when: key == "security"
    publishes: [review.given]
    writes: []
    instructions:
      - {file: builtin:prd/security.md}
      - {file: builtin:prd/reviewing.md}
      - {file: builtin:prompts/evidence.md}
      - &history ${{ latest("review.rejected")?.history ?? "" }}

  critic:
    name: Critic
    description: Holds the work to its acceptance criteria
    triggers: [review.start]
    publishes: [review.given]
    backend: '${{ params.critic in ["architect", "critic", "code-reviewer"] ? "" : params.critic }}'
    writes: []
    instructions:
      - {file: builtin:prd/critic.md}
      - {file: builtin:prompts/survivors.md}
      - {file: builtin:prd/reviewing.md}
      - {file: builtin:prompts/evidence.md}
      - *history

  verdict:
    description: Approves only if every reviewer did
    triggers: [reviews.done]
    run:
      command: [ralph, tools, findings, record, --write, '${{ latest("attempt.begun").dir }}/review.md', --, "${{ key }}"]
      ok: review.approved
      fail: review.rejected
