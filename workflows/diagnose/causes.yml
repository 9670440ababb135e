version: 1
description: Each reviewer offers rival causes. They are merged and ranked, and a person may edit the list.

outcomes:
  ranking.accepted: The causes to test are in the latest causes.ranked, and in hypotheses.md.

params:
  max_hypotheses: {default: 5, description: How many causes to keep and test}

events:
  causes.offered:
    description: Your rival causes. At least one must be non-obvious.
    schema:
      type: object
      required: [causes]
      properties:
        causes:
          type: array
          minItems: 3
          contains: {properties: {obvious: {const: false}}}
          items:
            type: object
            required: [cause, location, evidence_for, evidence_against, test, likelihood, obvious]
            properties:
              cause: {type: string, description: "the mechanism, not the symptom"}
              location: {type: string, description: file and line}
              evidence_for: {type: string}
              evidence_against: {type: string}
              test: {type: string, description: "a test that fails if this is the cause, and passes if it is another"}
              likelihood: {enum: [HIGH, MEDIUM, LOW]}
              obvious: {type: boolean}
  causes.ranked:
    description: hypotheses.md is written.
    schema:
      type: object
      required: [hypotheses]
      properties:
        hypotheses:
          type: array
          minItems: 1
          description: the likeliest first
          items:
            type: object
            required: [cause, test]
            properties:
              cause: {type: string, pattern: "^[^\\n]+$", description: one line}
              test: {type: string, description: how to test it}

hats:
  case:
    use: builtin:parts/panel
    with: {answer: causes.offered, failure: diagnostician.failed}
    ids: {this_round: choose_panel, this_reviews: consult}
    topics: {this.review: case.consult, this.reviewed: case.consulted}

  diagnostician: &diagnostician
    triggers: [case.consult]
    publishes: [causes.offered]
    backend: ${{ item.backend }}
    on_trouble: fail
    writes: []
    instructions: {file: builtin:diagnose/diagnostician.md}

  diagnostician_stand_in:
    <<: *diagnostician
    triggers: [case.consulted]
    when: len(event.payload.ok) == 0
    announce: No reviewer answered. Falling back to ${{ latest("case.panel").stand_in.name }}.
    backend: ${{ latest("case.panel").stand_in.backend }}
    on_trouble: wait

  ranker:
    triggers: [case.consulted, causes.offered, ranking.changed]
    publishes: [causes.ranked]
    writes: [.planning/diagnosis/hypotheses.md]
    instructions: {file: builtin:diagnose/ranker.md}

  confirm_ranking:
    triggers: [causes.ranked]
    ask:
      question: |
        Test these causes? The details are in .planning/diagnosis/hypotheses.md, which you may edit.
        ${{ take(event.payload.hypotheses, params.max_hypotheses)
            | map("H" + string(#index + 1) + ": " + .cause) | join("\n") }}
      choices:
        ranking.accepted: {description: Test them in this order}
        ranking.changed: {description: "I have edited the file, or the answer's text says what to change"}
      auto: ranking.accepted
