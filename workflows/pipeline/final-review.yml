version: 1
description: A panel reviews the finished work. Each round starts from work that is proved and committed.

inputs:
  rounds: {description: How many reviews}
  turns: {description: Turns for the fixer}

outcomes:
  final.reported: The review is approved, or its rounds are used up. Its summary is written.
  work.uncommitted: A fix could not be committed.

hats:
  before_each_round:
    triggers: [final.replied]
    steps:
      whole: {use: builtin:parts/prove, with: {whole: true}}

      final_commit:
        run:
          command: [ralph, tools, commit,
                    -m, "fix: address final review findings (iteration ${{ times('final.panel') }})",
                    --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
          ok: final.committed
          fail: work.uncommitted

      final_fixes:
        run:
          command: [ralph, tools, findings, fixed-in, final,
                    '${{ event.payload.status == "committed" ? event.payload.commit[:10] : "" }}']
          ok: final.noted

      final_diff:
        run:
          command: [ralph, tools, diff, -o, .planning/reviews/final/changes.diff,
                    --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
          ok: final.changed

  final:
    use: builtin:parts/panel-review
    triggers: [final.changed]
    announce: "Phase 6 of 6: final review, round ${{ times('final.panel') + 1 }}."
    with:
      rounds: ${{ inputs.rounds }}
      instructions:
        - {file: builtin:pipeline/final_reviewer.md}
        - {file: builtin:prompts/survivors.md}
        - 'ralph''s proof: ${{ prose(latest("whole.passed")) }}'
      fix: [{file: builtin:pipeline/final_fixer.md}, {file: builtin:prompts/fixer.md}, {file: builtin:prompts/checks.md}]
    topics: {this.revised: final.fixed}
    tune:
      final_fixer: {triggers: [final.rejected, whole.failed, whole.refused], max_activations: "${{ inputs.turns }}"}

  summary:
    triggers: [final.approved, final_round.exhausted]
    run:
      command: [ralph, tools, findings, report, final, --summary, .planning/reviews/final/review-summary.md,
                --unresolved, .planning/reviews/final/unresolved.md, '--stop-at-critical=${{ params.on_unresolved == "stop" }}']
      ok: final.reported
