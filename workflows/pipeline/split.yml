version: 1
description: Gives each section of the plan a file, and checks their order and their contracts.

outcomes:
  sections.valid: The list is the payload of sections.written.

events:
  sections.written:
    description: Every section has its file.
    schema:
      type: object
      required: [sections]
      properties:
        sections:
          type: array
          minItems: 1
          description: in the order of building
          items:
            type: object
            required: [id, scope, depends_on]
            properties:
              id: {type: string, pattern: "^[0-9]{2}(-[a-z0-9]+)+$", description: "NN-kebab-name, as in 01-parser"}
              kind: {enum: [behaviour, refactor, removal, docs], description: behaviour if left out}
              scope: {type: string, pattern: "^[^|\\n]+$", description: one sentence}
              depends_on: {type: array, items: {type: string}, description: ids of earlier sections}

hats:
  splitter:
    triggers: [sections.refused]
    publishes: [sections.written]
    max_activations: 3
    announce: "Phase 4 of 6: split into sections."
    writes: [.planning/sections]
    instructions: {file: builtin:pipeline/splitter.md}

  order_check:
    triggers: [sections.written]
    when: |
      let ids = map(event.payload.sections, .id);
      len(uniq(map(ids, #[:2]))) < len(ids) ||
        any(event.payload.sections, {let id = .id; any(.depends_on, # not in ids || # >= id)})
    publish:
      topic: sections.refused
      payload: Each section needs a number of its own, and may depend only on the whole ids of sections with lower numbers.

  contracts_check:
    triggers: [sections.written]
    run:
      command: [ralph, tools, contracts, --validate,
                '${{ map(event.payload.sections, ".planning/sections/section-" + .id + ".md") }}',
                '${{ event.payload.sections | filter((.kind ?? "behaviour") != "behaviour")
                  | map("--optional=.planning/sections/section-" + .id + ".md") }}']
      ok: sections.valid
      exits: {3: sections.valid}
      fail: sections.refused
