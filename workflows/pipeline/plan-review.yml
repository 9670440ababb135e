version: 1
description: A panel reviews the plan, which is amended until no finding or question is open.

inputs:
  rounds: {description: How many reviews before a person is asked}

outcomes:
  plan.settled: The plan is approved, or is to be built as it is.

hats:
  plan:
    use: builtin:parts/panel-review
    triggers: [plan.replied, plan.review_more]
    announce: "Phase 3 of 6: review the plan, round ${{ times('plan.panel') + 1 }}."
    with:
      name: plan
      folder: .planning/reviews
      rounds: ${{ inputs.rounds }}
      instructions: {file: builtin:pipeline/plan_reviewer.md}
      fix: {file: builtin:pipeline/plan_triage.md}
    ids: {this_fixer: plan_triage}
    tune:
      plan_triage:
        writes: [".planning/angry-ralph-*.md"]
        extra_instructions: [{file: builtin:prompts/triage.md}, {file: builtin:prompts/ask.md}]

  plan_questions:
    description: An approval with a question open is no approval.
    triggers: [plan.approved]
    when: len(event.payload.questions) > 0
    publish: plan.rejected

  at_the_cap:
    triggers: [plan_round.exhausted]
    steps:
      plan_leftovers:
        run: {command: ralph tools findings report plan --unresolved .planning/reviews/unresolved.md, ok: plan.capped}
      plan_cap:
        ask:
          question: |
            The review rounds are used up. ${{ event.payload.summary }}
            ${{ event.payload.open_findings | map(.id + " [" + .severity + "] " + .text)
              | concat(event.payload.questions) | join("\n") }}
          choices:
            plan.proceed: Build it as it is. What is open stays in .planning/reviews/unresolved.md
            plan.review_more: {description: Review once more, grant: {plan_round: 1}}
          auto: plan.proceed

  plan_settled:
    triggers: [plan.approved, plan.proceed]
    run:
      command: [ralph, tools, findings, report, plan, --unresolved, .planning/reviews/unresolved.md,
                '--stop-at-critical=${{ params.on_unresolved == "stop" }}']
      ok: plan.settled
