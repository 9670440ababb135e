version: 1
description: One reviewer reads the diff of the work, and a fixer answers the findings, round by round.

inputs:
  rounds: {description: How many reviews, default: 2}
  instructions: {description: What the reviewer looks for, default: {file: builtin:prompts/reviewer.md}}
  fix: {description: The fixer's instructions, default: {file: builtin:prompts/fixer.md}}
  name:
    description: The review's name in `ralph tools findings`. By default each item of a for_each has its own
    default: '${{ this }}${{ key == "" ? "" : "-" + key }}'
  folder:
    description: Where the diff and the reviews are written
    default: '.planning/reviews/${{ this }}${{ key == "" ? "" : "-" + key }}'
  source: {description: What the reviewer is called there, default: reviewer}
  strict: {description: "Whether a CRITICAL finding that outlasts the rounds gives this_leftovers.failed", default: false}
  exclude: {description: A glob of files that are not part of the work. Nor is the prompt's file, default: .planning}

outcomes:
  this.approved: The reviewer approved, and no finding is open.
  this.replied: The fixer has answered. Give this to the step that checks the work, which leads back here.
  this.unresolved: The rounds are used up. What is open is in the folder's unresolved.md.
  this.empty: There is no work to review.

hats:
  round:
    steps:
      this_diff:
        run:
          command: [ralph, tools, diff, -o, "${{ inputs.folder }}/changes.diff", --exclude, "${{ inputs.folder }}",
                    --exclude, "${{ inputs.exclude }}", --exclude, "${{ run.prompt_path }}"]
          ok: this.changed
          fail: this.empty
      this_history:
        run: {command: [ralph, tools, findings, history, "${{ inputs.name }}"], ok: this.history}
      this_reviewer:
        publishes: [this.opinion]
        max_activations: ${{ inputs.rounds }}
        writes: []
        instructions:
          - ${{ inputs.instructions }}
          - The diff is in `${{ inputs.folder }}/changes.diff`.
        extra_instructions: [{file: builtin:prompts/review.md}]

  this:
    use: builtin:parts/findings
    with:
      name: ${{ inputs.name }}
      pages: ${{ inputs.folder }}/review-{round}.md
      source: ${{ inputs.source }}
      fix: ${{ inputs.fix }}

  this_leftovers:
    triggers: [this_reviewer.exhausted]
    announce: The review rounds are used up. See ${{ inputs.folder }}/unresolved.md.
    run:
      command: [ralph, tools, findings, report, "${{ inputs.name }}", --unresolved, "${{ inputs.folder }}/unresolved.md",
                "--stop-at-critical=${{ inputs.strict }}"]
      ok: this.unresolved

example:
  hats:
    work:
      triggers: [task.start]
      steps:
        builder: {instructions: Do what the objective asks.}
        code: {use: builtin:parts/review, triggers: [code.replied]}
        finish: {triggers: [code.unresolved, code.empty], publish: LOOP_COMPLETE}
