# ralph run -H builtin:code-assist -p "Add a --json flag to the list command"
version: 1
name: code-assist
description: Make one change in small tested steps, each checked by a second agent.

event_loop:
  starting_event: build.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise

events:
  plan.preserves: {description: The request adds no behaviour. This does not end your turn.}

x-proof: &proof
  preserves: ${{ times("plan.preserves") > 0 }}
  committed: true
  exclude: ["${{ run.scratchpad }}"]

hats:
  planner:
    name: Planner
    description: Splits the request into steps
    triggers: [build.start, plan.wrong]
    publishes: [step.ready, plan.preserves]
    writes: []
    instructions: [{file: builtin:code-assist/planner.md}, {file: builtin:prompts/preserves.md}]

  builder:
    name: Builder
    description: Builds one step, test first
    triggers: [step.ready, step.rejected, finish.failed, proof.failed, proof.refused, whole.failed, whole.refused]
    publishes: [step.built, plan.wrong]
    instructions:
      - {file: builtin:code-assist/builder.md}
      - {file: builtin:prompts/declare.md}
      - {file: builtin:prompts/checks.md}
      - {file: builtin:prompts/commit-by-name.md}
      - |
        Leave the box for the critic to tick. End with `step.built`: the step, its commit and what you
        ran. If the step cannot work as planned, emit `plan.wrong` with the evidence instead.

  proof: {use: builtin:parts/prove, triggers: [step.built], with: *proof}

  critic:
    name: Critic
    description: Tries to break the step, and at the end the whole change
    triggers: [proof.passed]
    publishes: [step.rejected, plan.wrong, step.ready, change.accepted]
    writes: []
    instructions:
      - {file: builtin:code-assist/critic.md}
      - {file: builtin:prompts/survivors.md}
      - |
        Your event is ralph's proof of the work. The builder's report: ${{ prose(latest("step.built")) }}

  whole: {use: builtin:parts/prove, triggers: [change.accepted], with: {<<: *proof, whole: true}}

  finish: {use: builtin:parts/finish, triggers: [whole.passed]}
