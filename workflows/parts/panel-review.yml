version: 1
description: Several backends review at once, and a fixer answers the findings, round by round. All must approve.

inputs:
  rounds: {description: How many reviews, default: 3}
  instructions: {description: What to review and what to look for, default: {file: builtin:prompts/reviewer.md}}
  fix: {description: The fixer's instructions, default: {file: builtin:prompts/fixer.md}}
  name:
    description: The review's name in `ralph tools findings`. By default each item of a for_each has its own
    default: '${{ this }}${{ key == "" ? "" : "-" + key }}'
  folder:
    description: Where each round's reviews are written
    default: '.planning/reviews/${{ this }}${{ key == "" ? "" : "-" + key }}'

outcomes:
  this.approved: Every reviewer approved, and no finding is open.
  this.replied: The fixer has answered. Give this to the step that checks the work, which leads back here.
  this_round.exhausted: The rounds are used up. `ralph tools findings report` writes down what is open.

hats:
  reviewing:
    steps:
      this:
        use: builtin:parts/panel
        # A reviewer with no verdict costs the round.
        triggers: [this.undecided]
        max_activations: ${{ inputs.rounds }}
        with: {answer: this.opinion, failure: this_reviewer.failed, subject: "${{ inputs.name }}"}

  member:
    triggers: [this.review]
    steps:
      this_history:
        run: {command: &history [ralph, tools, findings, history, '${{ latest("this.panel").subject }}'], ok: this.history}
      this_reviewer: &reviewer
        publishes: [this.opinion]
        backend: ${{ item.backend }}
        on_trouble: fail
        writes: []
        instructions: ${{ inputs.instructions }}
        extra_instructions: [{file: builtin:prompts/review.md}]

  fallback:
    triggers: [this.unreviewed]
    steps:
      this_recap:
        run: {command: *history, ok: this.recap}
      this_stand_in:
        <<: *reviewer
        max_activations: 10
        announce: No reviewer answered. Falling back to ${{ latest("this.panel").stand_in.name }}.
        backend: ${{ latest("this.panel").stand_in.backend }}
        on_trouble: wait

  this:
    use: builtin:parts/findings
    triggers: [this.reviewed]
    with:
      name: ${{ inputs.name }}
      pages: ${{ inputs.folder }}/iteration-{round}
      source: ${{ latest("this.panel").stand_in.name }}
      fix: ${{ inputs.fix }}
    tune:
      this_verdict: {run: {exits: {3: this.unreviewed, 4: this.undecided}}}

example:
  hats:
    design:
      use: builtin:parts/panel-review
      triggers: [task.start, design.replied]
      with: {instructions: Review DESIGN.md against the objective., fix: Amend DESIGN.md.}
    finish: {triggers: [design.approved], publish: LOOP_COMPLETE}
