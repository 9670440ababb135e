version: 1
description: Writes the spec's documents that come after the last one there, each for a person to approve.

outcomes:
  spec.ready: The spec has a plan that can be run.

params:
  quick: {default: false, description: "Write all the documents in one turn, and ask for no approval"}

x-author: &author
  triggers: [document.wanted, document.revise, document.faulty]
  publishes: [document.written]
  writes: ['${{ latest("spec.found").dir }}/${{ latest("document.wanted") }}']

# Of the hats that share a trigger, the first whose guard holds takes the event.
hats:
  list:
    description: Lists the documents that come after the last one written
    publish:
      topic: documents.listed
      payload: >-
        ${{ let spec = latest("spec.found");
        let order = ["research.md", "requirements.md", "design.md", "tasks.md"];
        spec.has_plan ? [] : order[(findLastIndex(order[:3], # in spec.files) ?? -1) + 1:] }}

  synthesizer:
    name: Plan synthesizer
    description: Writes all the documents in one turn, under quick
    triggers: [documents.listed, work.resume, document.faulty]
    when: params.quick && len(latest("documents.listed")) > 0 && times("spec.ready") == 0
    publishes: [document.written]
    max_activations: 3
    writes: ['${{ map(latest("documents.listed"), latest("spec.found").dir + "/" + #) }}']
    instructions: [{file: builtin:tasks/synthesizer.md}, {file: builtin:tasks/planner.md}]

  next:
    description: Calls for the next document
    triggers: [documents.listed, document.approved, work.resume]
    when: '!params.quick && times("document.approved") < len(latest("documents.listed"))'
    publish:
      topic: document.wanted
      payload: ${{ latest("documents.listed")[times("document.approved")] }}

  researcher:
    <<: *author
    name: Research analyst
    description: Finds out what is there, and what is feasible
    when: latest("document.wanted") == "research.md"
    instructions: [{file: builtin:tasks/researcher.md}, {file: builtin:tasks/author.md}]

  product_manager:
    <<: *author
    name: Product manager
    description: Says what is wanted
    when: latest("document.wanted") == "requirements.md"
    instructions: [{file: builtin:tasks/product_manager.md}, {file: builtin:tasks/author.md}]

  architect:
    <<: *author
    name: Architect
    description: Says how it will be built
    when: latest("document.wanted") == "design.md"
    instructions: [{file: builtin:tasks/architect.md}, {file: builtin:tasks/author.md}]

  planner:
    <<: *author
    name: Task planner
    description: Breaks the design into tasks that can be checked
    instructions: [{file: builtin:tasks/planner.md}, {file: builtin:tasks/author.md}]

  inspection:
    triggers: [document.written]
    fail: document.faulty
    steps:
      inspect:
        description: Sees that the documents exist
        max_activations: 12
        run:
          - ralph
          - tools
          - need
          - --
          - >-
            ${{ let names = params.quick ? latest("documents.listed") : [latest("document.wanted")];
            map(names, latest("spec.found").dir + "/" + #) }}
      inspect_plan:
        description: Sees that the plan can be run
        when: params.quick || latest("document.wanted") == "tasks.md"
        run: {command: [ralph, tools, plan, check, --runnable, '${{ latest("spec.found").plan }}'], ok: document.sound}
      approve:
        description: Asks you to approve each document
        when: '!params.quick'
        ask:
          question: >-
            Read ${{ latest("spec.found").dir }}/${{ latest("document.wanted") }}, and edit it if you like. Is it approved?
          choices:
            document.approved: {description: Go on}
            document.revise: {description: Say what to change, grant: {inspect: 1}}
          auto: document.approved

  ready:
    description: Ends the writing
    triggers: [documents.listed, document.sound, document.approved, work.resume]
    publish: spec.ready
