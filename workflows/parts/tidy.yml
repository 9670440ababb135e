version: 1
description: An agent tidies a task's finished work. If the proof then fails or a test is gone, the tidying alone is undone.

inputs:
  instructions: {description: What to tidy}
  writes: {default: null, description: The files that the agent may change}
  exclude: {default: [.planning], description: As for parts/prove}

outcomes:
  this.done: >-
    The tidying is kept or undone. The payload's `results[0].payload.summary` says which. If it is kept, `account`
    there is the agent's own.
  this_undo.failed: The tidying could not be undone.

hats:
  this:
    description: Opens a scope for tidying, so that it can be undone without the work
    for_each:
      items: "[item]"
      key: item.key + " ${{ this }}"
      start: this.start
      ok: [this.kept, this.undone]
      abort: [this_undo.failed]
      done: this.done

  tidying:
    triggers: [this.start]
    steps:
      this_agent:
        description: Tidies the files that the task changed
        publishes: [this.made]
        writes: ${{ inputs.writes }}
        instructions: ${{ inputs.instructions }}
      this_check:
        use: builtin:parts/prove
        with: {preserves: true, checks: "${{ concat(params.checks, item?.checks ?? []) }}", exclude: "${{ inputs.exclude }}"}

  this_keep:
    description: Keeps the tidying, unless it has cost a test
    triggers: [this_check.passed]
    when: type(event.payload) != "map" || len(event.payload.vanished ?? []) == 0
    publish:
      topic: this.kept
      payload: >-
        ${{ let proof = type(event.payload) == "map" ? event.payload : {summary: event.payload};
        fromPairs(concat(toPairs(proof), [["account", latest("this.made")]])) }}

  this_undo:
    description: Goes back to the code as it was before the tidying
    triggers: [this_check.passed, this_check.failed, this_check.refused, this_agent.failed]
    run:
      command:
        - ralph
        - tools
        - set-aside
        - >-
          --reason=the tidying was undone: ${{ type(event.payload) != "map" ? event.payload
          : len(event.payload.vanished ?? []) > 0 ? "it lost " + join(event.payload.vanished, ", ") : event.payload.summary }}
      ok: this.undone

example:
  hats:
    modules:
      triggers: [task.start]
      for_each:
        items: '[{key: "api"}]'
        key: item.key
        start: module.start
        ok: [tidy.done]
        failed: [tidy_undo.failed]
        done: modules.done
    tidy:
      use: builtin:parts/tidy
      triggers: [module.start]
      with: {instructions: "Remove the dead code of ${{ item.key }}."}
    finish: {triggers: [modules.done], publish: LOOP_COMPLETE}
