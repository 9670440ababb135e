version: 1
description: Has an agent mend what one of the project's own gates refuses, and commits that.

outcomes:
  work.committed: What was mended is committed, and goes to the proof and the final review.
  work.uncommitted: It could not be committed.
  work.left: The gate cannot be mended here. The payload tells the user why.

events:
  gate.mended: {description: The project's gate passes now. ralph commits and proves your change.}
  gate.beyond: {description: "This work did not cause the failure, or cannot cure it. Say what the user must do."}

hats:
  mending:
    steps:
      gate_fixer:
        publishes: [gate.mended, gate.beyond]
        max_activations: 3
        writes: ["**", "!.planning"]
        instructions: {file: builtin:pipeline/gate_fixer.md}
        extra_instructions:
          [{file: builtin:prompts/code.md}, {file: builtin:prompts/declare.md}, {file: builtin:prompts/checks.md}]

      mend_commit:
        run:
          command: [ralph, tools, commit, -m, "fix: pass the project's gates",
                    --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
          ok: work.committed
          fail: work.uncommitted

  gate_left:
    triggers: [gate.beyond, gate_fixer.exhausted]
    publish:
      topic: work.left
      payload: |
        ${{ event.topic == "gate.beyond" ? event.payload : "The turns for mending a gate are used up." }}
        Mend it and continue: ${{ latest("finish.failed") }}
