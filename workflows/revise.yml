# ralph run --reopen ID -p "what to change"      (after any stock workflow that writes code)
# ralph run -H builtin:revise -p "what to change"
version: 1
name: revise
description: Make one change to finished work, prove the whole again, and reply to whoever asked.

params:
  max_attempts: {default: 5, description: Turns for the change}
  commit: {default: true, description: Commit the change}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  # The reviser's cap governs, since the run may have used much before it was reopened.
  default_limits: {max_iterations: 20000, max_runtime_seconds: 1209600}

events:
  change.made:
    description: You have made the change, or found that none should be made.
    schema:
      type: object
      required: [reply]
      properties:
        reply: {type: string, description: "for whoever asked, in a few plain sentences: what you changed, or why nothing"}
        commit: {type: string, description: "the commit's message, if you changed a file"}
  change.approved: {description: "The request is met, or rightly declined, and the reply is true."}
  change.rejected: {description: "Say what is wrong, and where."}
  plan.preserves: {description: Neither the objective nor the request adds behaviour. This does not end your turn.}

hats:
  the_change:
    triggers: [work.start]
    steps:
      reviser:
        name: Reviser
        description: Makes the change, or says why not
        triggers: [proof.failed, proof.refused, change.rejected, commit.refused, finish.failed]
        publishes: [change.made, plan.preserves]
        max_activations: ${{ params.max_attempts }}
        instructions:
          - {file: builtin:revise/reviser.md}
          - {file: builtin:prompts/code.md}
          - {file: builtin:prompts/declare.md}
          - {file: builtin:prompts/checks.md}
      proof:
        use: builtin:parts/prove
        with:
          whole: true
          preserves: ${{ times("plan.preserves") > 0 }}
          exclude: [.planning, .omni, _ralph_loop, "${{ run.scratchpad }}"]
      diff:
        description: Writes out this change alone, for the reviewer
        run: [ralph, tools, diff, -o, .ralph/agent/change.diff, --allow-empty, --exclude, .planning]
      reviewer:
        name: Reviewer
        description: Holds the change and the reply to the request
        publishes: [change.approved, change.rejected]
        writes: []
        instructions: {file: builtin:revise/reviewer.md}
      commit:
        description: Commits the change
        when: params.commit
        run:
          command: [ralph, tools, commit, -m, '${{ latest("change.made").commit ?? "Revise the work as asked" }}',
                    --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
          fail: commit.refused
      finish:
        description: Completes the run with the reply, if the project's gates pass
        publish: {topic: LOOP_COMPLETE, payload: '${{ latest("change.made").reply }}'}
