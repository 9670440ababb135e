version: 1
description: Files a reviewer's opinion, decides, and has an agent answer each finding. You supply the reviewer.

inputs:
  name: {description: The review's name in `ralph tools findings`, default: "${{ this }}"}
  pages:
    description: Where each round is written, as for `ralph tools findings record --write`
    default: .planning/reviews/${{ this }}/review-{round}.md
  source: {description: What a lone reviewer is called, default: reviewer}
  fix: {description: The fixer's instructions, default: {file: builtin:prompts/fixer.md}}

outcomes:
  this.approved: Every reviewer approved, and no finding is open.
  this.replied: The fixer has answered. Check its work, and review again.

events:
  this.opinion:
    description: Your review.
    schema:
      type: object
      required: [verdict, findings, summary]
      properties:
        verdict: {enum: [approve, reject], description: approve only if no CRITICAL or WARNING is left}
        findings:
          type: array
          items:
            type: object
            required: [severity, text]
            properties:
              severity: {enum: [CRITICAL, WARNING, INFO]}
              text: {type: string, minLength: 1, description: "where it is, what goes wrong, and what would cure it"}
              id: {type: string, description: only to raise an earlier finding again}
        closed: {type: array, items: {type: string}, description: ids of earlier findings that you checked and find settled}
        questions: {type: array, items: {type: string}, description: only what must be answered before work can go on}
        summary: {type: string}
  this.revised:
    description: Your reply to each open finding. Only a reviewer can close one.
    schema:
      type: object
      required: [replies]
      properties:
        replies:
          type: array
          items:
            type: object
            required: [id, fixed, text]
            properties:
              id: {type: string, description: "such as F1"}
              fixed: {type: boolean}
              text: {type: string, minLength: 1, description: "what you changed, or why nothing should change"}

hats:
  this_verdict:
    triggers: [this.opinion]
    run:
      command: [ralph, tools, findings, record, "${{ inputs.name }}",
                --source, "${{ inputs.source }}", --write, "${{ inputs.pages }}"]
      ok: this.approved
      fail: this.rejected

  this_fixer:
    triggers: [this.rejected]
    publishes: [this.revised]
    announce: {file: builtin:prompts/why.md}
    writes: ["**", "!.planning"]
    instructions: ${{ inputs.fix }}
    extra_instructions: [{file: builtin:prompts/triage.md}, {file: builtin:prompts/code.md}, {file: builtin:prompts/declare.md}]

  this_replies:
    triggers: [this.revised]
    run: {command: [ralph, tools, findings, reply, "${{ inputs.name }}"], ok: this.replied}

example:
  hats:
    history: {triggers: [task.start, api.replied], run: {command: ralph tools findings history api, ok: api.history}}
    critic:
      triggers: [api.history]
      publishes: [api.opinion]
      max_activations: 3
      writes: []
      instructions: Look for names in the public API that mislead.
    api: {use: builtin:parts/findings}
    finish: {triggers: [api.approved], publish: LOOP_COMPLETE}
