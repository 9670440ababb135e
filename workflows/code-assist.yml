# ralph run -H builtin:code-assist -p "Add a --json flag to the list command"
version: 1
name: code-assist
description: Make one change in small tested steps, each checked by a second agent.

event_loop:
  starting_event: build.start
  completion_promise: LOOP_COMPLETE

hats:
  planner:
    name: Planner
    description: Splits the request into steps
    triggers: [build.start, plan.wrong]
    publishes: [step.ready]
    writes: []
    instructions: {file: builtin:code-assist/planner.md}

  builder:
    name: Builder
    description: Builds one step, test first
    triggers: [step.ready, step.rejected, finish.failed]
    publishes: [step.built, plan.wrong]
    instructions:
      - {file: builtin:code-assist/builder.md}
      - {file: builtin:prompts/commit-by-name.md}
      - |
        Leave the box for the critic to tick. End with `step.built`: the step, its commit and what you
        ran. If the step cannot work as planned, emit `plan.wrong` with the evidence instead.

  critic:
    name: Critic
    description: Tries to break the step, and at the end the whole change
    triggers: [step.built]
    publishes: [step.rejected, plan.wrong, step.ready, change.accepted]
    writes: []
    instructions: {file: builtin:code-assist/critic.md}

  finish: {use: builtin:parts/finish, triggers: [change.accepted]}
