# From a spec to reviewed, tested, committed code:
#
#   ralph run -H builtin:pipeline -P spec.md [--auto]
#
#   1 decompose   2 plan   3 review the plan   4 split   5 build, test first   6 final review
#
# Agents do the thinking. Whether a test failed, a review approved or a commit
# was made is decided by a `run` hat, never by what an agent says.
version: 1
name: pipeline
description: Turn a spec into a reviewed plan, then into tested code with a commit for each section.

params:
  max_review_iterations: {default: 3, description: "Review rounds for the plan, and again for the finished work"}
  max_section_review_iterations: {default: 2, description: Review rounds for each section}
  max_tdd_iterations: {default: 20, description: "Turns for each section's builder, and for its test writer"}
  on_unresolved:
    default: continue
    choices: [continue, stop]
    description: What to do when a review's rounds are used up with a CRITICAL finding open
  pause_after:
    default: []
    choices: [plan, review]
    description: "Where to wait, so that you can read and edit the plan: plan, review or both"

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise
  # The caps above govern the run. These lie far beyond them.
  default_limits: {max_iterations: 2000, max_runtime_seconds: 604800, refusal_limit: 3}
  stall_limit: 40
  max_consecutive_failures: 3

# The section index is the task list.
tasks: {enabled: false}

hats:
  method:
    triggers: [work.start]
    steps:
      # Start: a repository, a clean desk, and how the tests stand
      git: {use: builtin:parts/repository}
      archive:
        description: Moves an earlier run's papers to .planning/archive.
        run:
          command: [ralph, tools, shelve, ".planning/archive/before-${{ run.id }}",
                    ".planning/angry-ralph-*.md", .planning/sections, .planning/reviews]
          ok: desk.clear
      tests: {use: builtin:parts/baseline}

      # Phases 1 and 2: decompose and plan
      plan: {use: builtin:pipeline/plan}
      plan_pause:
        when: '"plan" in params.pause_after'
        ask:
          question: The plan is in .planning/angry-ralph-plan.md, where you may edit it. Have it reviewed?
          choices: [plan.read]

      # Phase 3: review the plan
      plan_review:
        use: builtin:pipeline/plan-review
        with: {rounds: "${{ params.max_review_iterations }}"}
      review_pause:
        when: '"review" in params.pause_after'
        ask:
          question: The reviewed plan is in .planning/angry-ralph-plan.md, where you may edit it. Build it?
          choices: [plan.build]

      # Phase 4: split
      split: {use: builtin:pipeline/split}

      # Phase 5: build each section, in a scope of its own, so that its budgets start full
      sections:
        triggers: [sections.ready]
        announce: "Phase 5 of 6: build."
        for_each:
          # All of them; after a stop, those that are left.
          items: filter(latest("sections.written").sections, .id in (latest("sections.done")?.failed ?? [.id]))
          key: item.id
          after: item.depends_on
          allow_empty: true
          start: section.start
          ok: [section.done]
          failed: [section.skipped]
          abort: [section.stopped]
          done: sections.done
      all_built: {use: builtin:pipeline/all-built}

      # Phase 6: final review
      final_review:
        use: builtin:pipeline/final-review
        with:
          # What is mended for the project's own gates is reviewed too.
          rounds: ${{ params.max_review_iterations + times("finish.failed") }}
          turns: ${{ params.max_tdd_iterations }}
      ending: {use: builtin:pipeline/ending}

  each_section:
    use: builtin:pipeline/section
    triggers: [section.start]
    with:
      turns: ${{ params.max_tdd_iterations }}
      rounds: ${{ params.max_section_review_iterations }}

  project_gates: {use: builtin:pipeline/mend, triggers: [finish.failed]}
