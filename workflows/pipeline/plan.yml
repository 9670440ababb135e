version: 1
description: Finds out what is wanted, and writes the plan.

outcomes:
  plan.ready: The spec and the plan are in .planning, and the plan has sections.

events:
  spec.understood:
    description: The interview is over and written down.
    schema:
      type: object
      required: [units]
      properties:
        units: {type: array, minItems: 1, items: {type: string}, description: the name of each planning unit}
  plan.written:
    description: >-
      The plan is written. Each item of the checklist must be true; mend the plan until it is.
      The tests of a section that adds no behaviour are the earlier ones.
    schema:
      type: object
      required: [checklist]
      properties:
        checklist:
          type: object
          required: [every_component_has_a_section, every_section_has_tests, dependencies_are_acyclic,
                     one_test_runner, errors_handled_at_every_boundary, every_answer_is_reflected]
          additionalProperties: {const: true}
        test_command:
          type: string
          description: only if the runner is none of go test, cargo test, pytest, unittest, Django, Jest, Vitest, Mocha,
            node --test, bun test, Maven, Gradle, dotnet test, RSpec and PHPUnit.
            It must write JUnit XML to the file "$RALPH_JUNIT", and name that variable

hats:
  planning:
    fail: plan.lacking
    steps:
      analyst:
        publishes: [spec.understood]
        announce: "Phase 1 of 6: decompose. Tests at the ${{ event.payload.summary }}."
        writes: &papers [".planning/angry-ralph-*.md"]
        instructions: {file: builtin:pipeline/analyst.md}
        extra_instructions: [{file: builtin:prompts/ask.md}]

      planner:
        triggers: [plan.lacking]
        publishes: [plan.written]
        max_activations: 3
        announce: "Phase 2 of 6: plan."
        writes: *papers
        instructions: {file: builtin:pipeline/planner.md}

      spec_check:
        run: {command: ralph tools need .planning/angry-ralph-spec.md, ok: spec.written}

      plan_check:
        run:
          command: [ralph, tools, need, --match, "(?i)^## Section [0-9]", .planning/angry-ralph-plan.md]
          ok: plan.ready
