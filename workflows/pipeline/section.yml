version: 1
description: "One section: tests, red, code, proof, review, commit. A section that cannot be built is set aside."

inputs:
  turns: {description: "Turns for the builder, and for the test writer"}
  rounds: {description: Review rounds}

outcomes:
  section.done: It is built. The payload's status is complete or uncommitted.
  section.skipped: It was given up, and its attempt is on a ref.
  section.stopped: Likewise, for an open CRITICAL finding, and no further section may start.

hats:
  building:
    steps:
      open_section: {use: builtin:pipeline/index, topics: {this.done: section.opened}}

      build:
        use: builtin:parts/test-first
        with:
          task: .planning/sections/section-${{ item.id }}.md
          preserves: ${{ (item.kind ?? "behaviour") != "behaviour" }}
          title: section ${{ item.id }}
          turns: ${{ inputs.turns }}
          fallback: ${{ latest("plan.written").test_command ?? "" }}
          recheck: section.replied

      section:
        use: builtin:parts/review
        announce: ${{ event.payload.summary }}
        with:
          rounds: ${{ inputs.rounds }}
          folder: .planning/reviews/sections/section-${{ item.id }}
          source: coordinator
          strict: ${{ params.on_unresolved == "stop" }}
          instructions:
            - {file: builtin:pipeline/section_reviewer.md}
            - {file: builtin:prompts/survivors.md}
            - The section is `.planning/sections/section-${{ item.id }}.md`.
            - 'ralph''s proof: ${{ prose(latest("gates.passed")) }}'
          fix:
            - Your event holds the review of the work for `.planning/sections/section-${{ item.id }}.md`.
            - {file: builtin:prompts/fixer.md}
            - {file: builtin:prompts/checks.md}
        topics: {this.revised: section.fixed}

      commit:
        use: builtin:parts/commit
        triggers: [section.unresolved]
        with:
          message: >-
            ${{ {refactor: "refactor", removal: "refactor", docs: "docs"}[item.kind ?? ""] ?? "feat"
            }}(section-${{ item.id[:2] }}): ${{ item.id[3:] }}
          title: Section ${{ item.id }}
        ids: {this_left: leave_uncommitted}
        topics: {this.committed: section.committed, this.left: section.done}

      close_section:
        announce: {file: builtin:prompts/why.md}
        publish: {topic: section.done, payload: {status: complete}}

  # With nobody to ask, ten turns are added once.
  tdd_cap:
    triggers: [builder.exhausted, test_writer.exhausted]
    when: '!run.auto || times("tdd.more") == 0'
    ask:
      question: >-
        Section ${{ item.id }} is not green after ${{ event.payload.limit }} turns of its ${{ event.payload.hat }}.
        What now?
      choices:
        tdd.show: Show the last test output
        tdd.more: &more {description: Add 10 turns, grant: {builder: 10, test_writer: 10}}
        tdd.skip: &skip Set the section aside, and go on with those that do not need it
      auto: tdd.more

  tdd_output:
    triggers: [tdd.show]
    ask:
      question: |
        ${{ (latest("test_writer.exhausted") == nil ? [latest("gate.refused"), latest("proof.failed")] : [latest("red.refused")])
          | map(type(#) == "map" ? (.summary ?? "") + "\n" + (.output ?? "") : # ?? "") | join("\n") }}
      choices: {tdd.more: *more, tdd.skip: *skip}
      auto: tdd.more

  # The attempt leaves the tree, or its red tests would fail the next section.
  giving_up:
    triggers: [tdd.skip, builder.exhausted, test_writer.exhausted, section.empty,
               test_writer.failed, builder.failed, section_reviewer.failed, section_fixer.failed]
    steps:
      set_aside:
        announce: Giving up on section ${{ item.id }}, after ${{ event.topic }}.
        run:
          command: [ralph, tools, set-aside, --forget-tests, --keep, .planning,
                    '--reason=${{ event.topic endsWith ".failed" ? event.payload : "" }}']
          ok: section.aside
      fail_section:
        announce: {file: builtin:prompts/why.md}
        publish: section.skipped

  halt:
    description: Sets aside a section whose review leaves a CRITICAL finding open, if on_unresolved says stop
    triggers: [section_leftovers.failed]
    run:
      command: [ralph, tools, set-aside, --forget-tests, --keep, .planning, "--reason=${{ event.payload.summary }}"]
      ok: section.stopped
