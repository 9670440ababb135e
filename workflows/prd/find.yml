version: 1
description: Finds the PRD, or has an analyst draft one until it is sound.

outcomes:
  prd.found: The payload has the PRD's `path` and `dir`.

params:
  prd: {default: "", description: "The PRD's path. It is drafted there if it does not exist"}

inputs:
  places:
    description: Where to look when no PRD is named. A draft goes to the last
    default:
      - '${{ run.prompt_path != "" ? run.spec_dir + "/prd.json" : "" }}'
      - prd.json
      - scripts/ralph/prd.json
      - ralph/prd.json
      - tasks/prd.json
      - .ralph/prd.json
      - .omni/runs/ralph-${{ run.id }}/prd.json

hats:
  find:
    description: Looks for the PRD
    # A resume must not find a draft that was never checked: that goes back to the analyst.
    when: times("prd.missing") == 0 || times("prd.found") > 0
    run:
      command:
        - ralph
        - tools
        - plan
        - find
        - '${{ params.prd != "" ? params.prd : lower(run.prompt_path) matches "[.]jsonl?$" ? run.prompt_path : inputs.places }}'
      ok: prd.found
      exits: {3: prd.missing}

  drafting:
    triggers: [prd.missing, validate.failed, work.resume]
    steps:
      analyst:
        name: Analyst
        description: Drafts the PRD when there is none
        publishes: [prd.drafted]
        max_activations: 3
        writes: ['${{ latest("prd.missing").path }}']
        instructions: {file: builtin:prd/analyst.md}
      validate:
        description: Holds the draft to the form
        run: {command: [ralph, tools, plan, check, '${{ latest("prd.missing").path }}'], ok: prd.found}
