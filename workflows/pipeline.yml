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
  reviewers: {default: [], names: backends, description: "Backends that review the plan and the finished work. Empty chooses from what is installed"}
  pause_after: {default: [], choices: [plan, review], description: "Where to wait, so that you can read and edit the plan: plan, review or both"}
  test_command: {default: "", description: The command that runs the tests. Empty detects it}
  junit: {default: "", description: "A glob of the JUnit XML files that test_command writes, if ralph cannot read its output"}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  # The caps above govern the run. These lie far beyond them.
  default_limits: {max_iterations: 2000, max_runtime_seconds: 604800}
  stall_limit: 40
  max_consecutive_failures: 3

# The section index is the task list.
tasks: {enabled: false}

x-payloads:
  - &opinion
    description: Your review.
    schema:
      type: object
      required: [verdict, findings, summary]
      properties:
        verdict: {enum: [approve, reject], description: approve only if no CRITICAL or WARNING is left}
        findings:
          type: array
          items:
            type: object
            required: [severity, text]
            properties:
              severity: {enum: [CRITICAL, WARNING, INFO]}
              text: {type: string, minLength: 1, description: "where it is, what goes wrong, and what would cure it"}
              id: {type: string, description: only to raise an earlier finding again}
        closed: {type: array, items: {type: string}, description: ids of earlier findings that you checked and find settled}
        questions: {type: array, items: {type: string}, description: only what must be answered before work can go on}
        summary: {type: string}
  - &replies
    description: Your reply to each open finding. Only a reviewer can close one.
    schema:
      type: object
      required: [replies]
      properties:
        replies:
          type: array
          items:
            type: object
            required: [id, fixed, text]
            properties:
              id: {type: string, description: "such as F1"}
              fixed: {type: boolean}
              text: {type: string, minLength: 1, description: "what you changed, or why nothing should change"}

events:
  spec.understood:
    description: The interview is over and written down.
    schema:
      type: object
      required: [units]
      properties:
        units: {type: array, minItems: 1, items: {type: string}, description: the name of each planning unit}
  plan.written:
    description: The plan is written. Each item of the checklist must be true; mend the plan until it is.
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
          description: only if the runner is not go test, cargo test, pytest, unittest, Jest, Vitest or node --test.
            It must write JUnit XML to the file "$RALPH_JUNIT", and name that variable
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
              scope: {type: string, pattern: "^[^|\\n]+$", description: one sentence}
              depends_on: {type: array, items: {type: string}, description: ids of earlier sections}
  tests.written: {description: Each contract has a test. ralph now checks that they all fail.}
  code.written: {description: The section is built. ralph now runs its gates.}
  gate.mended: {description: The project's gate passes now. ralph checks and commits your change.}
  gate.beyond: {description: "This work did not cause the failure, or cannot cure it. Say what the user must do."}
  test.disputed: {description: "A test is wrong. Say which, and what in the section or spec shows it."}
  plan.opinion: *opinion
  section.opinion: *opinion
  final.opinion: *opinion
  plan.revised: *replies
  section.fixed: *replies
  final.fixed: *replies

x-text:
  - &how_to_review |

    You did not write this, and you gain nothing by being agreeable. Check each claim against the files.
    - CRITICAL: it will not work, loses data, is insecure, or is not what the spec asks for.
    - WARNING: a real risk, for which you can describe the input or situation that triggers it.
    - INFO: worth knowing. It never blocks. Matters of taste go here, or nowhere.
    Good work gets `approve` and an empty list; do not invent findings.
    If there is a history below, start there. Put a finding in `closed` when you have seen the fix yourself
    or the reply convinces you; otherwise raise it again under its id. Reopen nothing without new evidence.
    Only read. Run nothing that leaves files behind: ralph runs the tests.
  - &how_to_triage |

    Take the open findings one by one:
    - CRITICAL: fix it. If you are sure that it is mistaken, reply with the evidence.
    - WARNING: fix it if the risk is real; otherwise reply with the reason why it is not.
    - INFO: needs nothing.
    If a reviewer rejected without a finding, act on that reviewer's summary.
    The reviewers will check each reply, so say `fixed` only of what you changed.
  - &how_to_code |

    Leave no TODO, FIXME, XXX or HACK, and no body that only passes or says "not implemented".
    Never delete, skip or loosen a test, change how tests are run, or special-case a test's input.
    Keep caches and build output out of git with .gitignore. Do not commit: ralph does.
  - &when_to_ask |

    ${{ run.auto
      ? "Nobody is here to ask. Where something is unclear, take the secure, conventional option and write down that you assumed it."
      : "Where only the user can settle something, ask with human.interact: one question a turn, with the answer that you recommend." }}

x-parts:
  # Who reviews. An empty backend is the run's own.
  - &panel |-
    ${{
      let named = len(params.reviewers) > 0;
      let outside = named ? params.reviewers : filter(["gemini", "codex"], # in installed);
      let fresh = !named && "claude" in installed
        ? {name: "claude-reflection", backend: "claude"}
        : {name: "reflection", backend: ""};
      {
        tier: named ? "Named" : ["Self-Reflection", "Partial", "Adversarial"][len(outside)],
        reviewers: concat(map(outside, ({name: #, backend: #})), named || len(outside) == 2 ? [] : [fresh]),
        stand_in: fresh,
        history: type(events[0].payload) == "map" ? events[0].payload.history ?? "" : ""
      }
    }}
  - &announce_panel >-
    Review tier: ${{ event.payload.tier }}. Reviewers: ${{ join(map(event.payload.reviewers, .name), ", ") }}.
  - &why '${{ event.topic }}: ${{ type(event.payload) == "map" ? event.payload.summary : event.payload }}'
  - &each_reviewer {items: event.payload.reviewers, key: item.name, concurrency: 8}
  # What is never part of the work: ralph's own papers, and the user's spec.
  - &not_the_work '${{ ["--exclude", ".planning", "--exclude", run.prompt_path] }}'
  - &code_only ["**", "!.planning"]
  - &plan_files [".planning/angry-ralph-*.md"]
  - &section_file .planning/sections/section-${{ item.id }}.md
  - &test_command '${{ ["--command", latest("runner.named") ?? latest("runner.given") ?? params.test_command, "--junit", params.junit] }}'
  - &set_status |
    index=.planning/sections/index.md
    sed "/^| $ROW /s/$FROM |\$/$TO |/" $index | ralph tools write $index >/dev/null &&
      echo "{\"status\": \"$TO\"}"

hats:
  # ---- Start: a repository, a clean desk, and how the tests stand ------------

  repository:
    triggers: [work.start]
    run: {command: git rev-parse --git-dir, ok: repository.found, fail: repository.missing}

  offer_git:
    triggers: [repository.missing]
    ask:
      question: This folder is not a git repository, and the pipeline commits each section. Make it one?
      choices:
        git.init: {description: "Run git init, and commit the files that are here"}
        git.declined: {description: Stop}
      auto: git.declined

  git_init:
    triggers: [git.init]
    run:
      # Without the run's variables, the helper takes all the files.
      command: |
        unset RALPH_CONTEXT RALPH_HAT
        git init -q && ralph tools commit --allow-empty --exclude .ralph -m "chore: first commit"
      ok: repository.found

  need_git:
    triggers: [git.declined]
    run:
      command: |
        git rev-parse --git-dir 2>/dev/null && exit
        echo "The pipeline needs a git repository. Run git init, commit your files, and start again."
        exit 1
      ok: repository.found

  archive:
    description: Moves an earlier run's papers to .planning/archive.
    triggers: [repository.found]
    run:
      command: |
        for old in .planning/angry-ralph-*.md .planning/sections .planning/reviews; do
          [ -e "$old" ] || continue
          mkdir -p "$ARCHIVE" && mv "$old" "$ARCHIVE" || exit
        done
        echo '{}'
      env: {ARCHIVE: ".planning/archive/before-${{ run.id }}"}
      ok: desk.clear

  baseline:
    triggers: [desk.clear]
    run:
      command: &take_baseline [ralph, tools, test, baseline, *test_command]
      ok: baseline.taken
      exits: {3: runner.unknown}

  ask_runner:
    triggers: [runner.unknown]
    ask:
      question: "This project has tests, but ${{ event.payload.summary }}"
      choices:
        runner.given: {description: Run the tests with the command given as the answer's text}
        runner.none: {description: Stop}
      auto: runner.none

  baseline_again:
    triggers: [runner.given, runner.none]
    announce: If no runner is found, continue with --param test_command=COMMAND.
    run: {command: *take_baseline, ok: baseline.taken}

  # ---- Phase 1: decompose ----------------------------------------------------

  analyst:
    triggers: [baseline.taken]
    publishes: [spec.understood]
    announce: "Phase 1 of 6: decompose. Tests at the ${{ event.payload.summary }}."
    writes: *plan_files
    instructions: |
      Find out what is really wanted, before anyone plans. The objective above is the spec.

      1. Read it, and enough of the repository to know what exists. Identify the domain, the stack, the
         features, the constraints, and the gaps: decisions that the spec leaves open and that would
         change the design. What the spec or the code already answers is no gap.
      2. Settle the gaps, the most consequential first. Five questions are usually plenty.
      3. Divide the work into planning units. Split where the domain or the stack differs, where a part is
         deployed by itself, or where a part would pass about 500 lines. A small spec is one unit.

      Keep all of it in .planning/angry-ralph-interview.md: your analysis, each question with its answer
      or assumption, and the units. Update that file before you ask anything, and read it first if it exists.
    extra_instructions: [*when_to_ask]

  # ---- Phase 2: plan ---------------------------------------------------------

  planner:
    triggers: [spec.understood, plan.lacking]
    publishes: [plan.written]
    max_activations: 3
    announce: "Phase 2 of 6: plan."
    writes: *plan_files
    instructions: |
      Read .planning/angry-ralph-interview.md and the code that the work will touch. Then write two files.

      .planning/angry-ralph-spec.md is the spec with every answer and assumption merged in, so that
      nobody needs the interview again. Drop no requirement, and add none.

      .planning/angry-ralph-plan.md begins with the list of planning units, and then covers:
      - Architecture: the simplest that meets the spec and fits the code that is here.
      - Components, each with its interface: names, arguments, results, errors.
      - Data flow.
      - Error handling at each boundary: input, files, network, other programs.
      - Testing: framework, the one runner, what must be covered, and the categories of test.
        Keep to the project's runner if it has one.
      - One block for each section, headed `## Section N: Name`, foundations first, with its scope,
        dependencies, tests and acceptance criteria.

      A section becomes one commit, made by an agent that sees little else. It must add behaviour that a test
      can show to be missing beforehand, so fold set-up and documentation into a section that does.
      Write no code.

  plan_check:
    triggers: [plan.written]
    run:
      command: |
        cd .planning || exit
        test -s angry-ralph-spec.md || { echo "Write .planning/angry-ralph-spec.md."; exit 1; }
        grep -qi '^## Section [0-9]' angry-ralph-plan.md || { echo "The plan has no '## Section N: Name' block."; exit 1; }
        echo '{}'
      ok: plan.ready
      fail: plan.lacking

  plan_pause:
    triggers: [plan.ready]
    when: '"plan" in params.pause_after'
    ask:
      question: The plan is in .planning/angry-ralph-plan.md, where you may edit it. Have it reviewed?
      choices: [plan.read]

  # ---- Phase 3: review the plan ----------------------------------------------

  plan_round:
    triggers: [plan.ready, plan.read, plan.replied, plan.undecided, plan.review_more]
    max_activations: ${{ params.max_review_iterations }}
    announce: "Phase 3 of 6: review the plan, round ${{ times('plan.panel') + 1 }}."
    publish: {topic: plan.panel, payload: *panel}

  plan_reviews:
    triggers: [plan.panel]
    announce: *announce_panel
    for_each: {<<: *each_reviewer, start: plan.review, ok: [plan.opinion], failed: [plan_reviewer.failed], done: plan.reviewed}

  plan_reviewer: &plan_reviewer
    triggers: [plan.review]
    publishes: [plan.opinion]
    backend: ${{ item.backend }}
    on_trouble: fail
    writes: []
    instructions: |
      Review .planning/angry-ralph-plan.md against .planning/angry-ralph-spec.md and the repository, before
      any code is written. Look for requirements that no section delivers, interfaces that do not meet,
      sections that need a later one, unhandled failures, security holes, tests that would pass on wrong
      code, and machinery that the spec does not call for.
    extra_instructions: [*how_to_review, '${{ latest("plan.panel").history }}']

  plan_stand_in:
    <<: *plan_reviewer
    triggers: [plan.unreviewed]
    max_activations: 10
    announce: No reviewer answered. Falling back to ${{ latest("plan.panel").stand_in.name }}.
    backend: ${{ latest("plan.panel").stand_in.backend }}
    on_trouble: wait

  plan_verdict:
    triggers: [plan.reviewed, plan.opinion]
    run:
      command: [ralph, tools, findings, record, plan, --write, ".planning/reviews/iteration-{round}",
                --source, '${{ latest("plan.panel").stand_in.name }}']
      ok: plan.approved
      fail: plan.rejected
      exits: {3: plan.unreviewed, 4: plan.undecided}

  plan_questions:
    triggers: [plan.approved]
    when: len(event.payload.questions) > 0
    publish: plan.rejected

  plan_triage:
    triggers: [plan.rejected]
    publishes: [plan.revised]
    announce: *why
    writes: *plan_files
    instructions: |
      The plan's review is in your event. Amend .planning/angry-ralph-plan.md, and keep
      .planning/angry-ralph-spec.md in step. Answer each of the reviewers' questions from the spec, the
      interview and the code, and put the answer in the plan, where the next round will find it.
    extra_instructions: [*how_to_triage, *when_to_ask]

  plan_replies:
    triggers: [plan.revised]
    run: {command: ralph tools findings reply plan, ok: plan.replied}

  plan_leftovers:
    triggers: [plan_round.exhausted]
    run: {command: &report_plan ralph tools findings report plan --unresolved .planning/reviews/unresolved.md, ok: plan.capped}

  plan_cap:
    triggers: [plan.capped]
    ask:
      question: |
        The review rounds are used up. ${{ event.payload.summary }}
        ${{ join(concat(map(event.payload.open_findings, .id + " [" + .severity + "] " + .text), event.payload.questions), "\n") }}
      choices:
        plan.proceed: {description: Build it as it is. What is open stays in .planning/reviews/unresolved.md}
        plan.review_more: {description: Review once more, grant: {plan_round: 1}}
      auto: plan.proceed

  plan_settled:
    triggers: [plan.approved, plan.proceed]
    run: {command: *report_plan, ok: plan.settled}

  review_pause:
    triggers: [plan.settled]
    when: '"review" in params.pause_after'
    ask:
      question: The reviewed plan is in .planning/angry-ralph-plan.md, where you may edit it. Build it?
      choices: [plan.build]

  # ---- Phase 4: split --------------------------------------------------------

  splitter:
    triggers: [plan.settled, plan.build, sections.refused]
    publishes: [sections.written]
    max_activations: 3
    announce: "Phase 4 of 6: split into sections."
    writes: [.planning/sections]
    instructions: |
      Give each section of .planning/angry-ralph-plan.md a file, .planning/sections/section-NN-kebab-name.md.
      Its reader will not have seen the plan, so copy in all that is needed: the scope, what it depends on
      (with those interfaces in full), the files to write, and the acceptance criteria.

      End each file with its data contracts, in a yaml block. Each becomes a test of that name:

      ```yaml
      - name: test_parses_a_pair
        input: "a=1"
        expected_output: {a: 1}
      - name: test_rejects_a_missing_key
        input: "=1"
        expected_error: missing key
      ```

      Use concrete values and no programming language. Cover each acceptance criterion, the edges and
      the errors. A name may be used once in the whole project. Every contract must fail until its own
      section is built, so leave out what already works or an earlier section delivers.
      ralph writes index.md from your event.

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
      command: [ralph, tools, contracts, --validate, '${{ map(event.payload.sections, ".planning/sections/section-" + .id + ".md") }}']
      ok: sections.valid
      fail: sections.refused

  index:
    triggers: [sections.valid]
    run:
      command: ralph tools write .planning/sections/index.md
      stdin: |
        # Sections

        | No. | Name | Scope | Depends on | Status |
        |---|---|---|---|---|
        ${{ latest("sections.written").sections
          | map(join(["", .id[:2], .id[3:], .scope, join(.depends_on, ", "), "pending", ""], " | ") | trim())
          | join("\n") }}
      ok: sections.ready

  # ---- Phase 5: build each section, test first -------------------------------
  # Each section has a scope of its own, so its budgets start full.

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
      done: sections.done

  open_section:
    triggers: [section.start]
    run:
      command: *set_status
      env: {ROW: "${{ item.id[:2] }}", FROM: "[a-z_]*", TO: in_progress}
      ok: section.opened

  test_writer:
    triggers: [section.opened, red.refused, test.disputed, runner.wanted]
    publishes: [tests.written]
    max_activations: ${{ params.max_tdd_iterations }}
    writes: ["**", "!.planning", *section_file]
    instructions: |
      Write the tests for .planning/sections/section-${{ item.id }}.md. Another agent will write the code,
      and may not touch your tests.

      - Give each contract one test, with the contract's name as the language spells it
        (test_parses_a_pair, TestParsesAPair, "parses a pair"). Follow the project's conventions.
      - Call the real interface, and assert the contract's exact values. A wrong implementation must fail.
      - Write none of the behaviour. Add only what lets the tests run: a manifest, runner settings, a
        .gitignore for caches and build output, and empty signatures if nothing would compile without them.
      - Run them. Each must fail because the behaviour is missing, and every earlier test must stay as it is.

      If you are sent back, your event says why. A test that passes already proves nothing: make it test
      what is missing. If a test is disputed, judge it by the spec, and either mend it or say why it stands.
      Change a contract only if it contradicts the spec or holds already, and note the reason beside it.
      Do not commit.

  prove_red:
    triggers: [tests.written, runner.named]
    run:
      command: [ralph, tools, test, red, --contracts, *section_file, *test_command,
                --fallback, '${{ latest("plan.written").test_command ?? "" }}']
      ok: tests.red
      fail: red.refused
      exits: {3: runner.missing}

  name_runner:
    triggers: [runner.missing]
    ask:
      question: "The tests of section ${{ item.id }} cannot be run: ${{ event.payload.summary }}"
      choices:
        runner.named: {description: Run them with the command given as the answer's text}
        runner.wanted: {description: Have the test writer set up a runner that ralph can detect}
      auto: runner.wanted

  builder:
    triggers: [tests.red, gate.refused]
    publishes: [code.written, test.disputed]
    announce: *why
    max_activations: ${{ params.max_tdd_iterations }}
    writes: *code_only
    instructions: |
      Build .planning/sections/section-${{ item.id }}.md. Its tests are written, and ralph has seen them fail.
      They run with `${{ latest("tests.red").evidence[0].command }}`.

      Write the least code that meets the acceptance criteria for any input, in the style of the code around
      it. Leave other sections' work to them. Run all the tests before you report.

      If your event is gate.refused, it holds what ralph saw. Find the cause before you change anything, and
      note in the scratchpad what you tried, so that the next turn does not try it again.
      Mend the code, never the test. If a test itself is wrong, emit test.disputed.
    extra_instructions: [*how_to_code]

  # The three gates. The first to refuse sends its output to the builder.
  stub_gate:
    triggers: [code.written, section.replied]
    run: {command: &find_stubs ralph tools stubs --exclude .planning, ok: stubs.none, fail: gate.refused}

  test_gate:
    triggers: [stubs.none]
    # Until the tests have gone green, they may not be edited at all.
    run: {command: ralph tools test green --allow-edits, ok: tests.green, fail: gate.refused}

  contract_gate:
    triggers: [tests.green]
    run: {command: [ralph, tools, contracts, *section_file], ok: gates.passed, fail: gate.refused}

  # The cap. With nobody to ask, ten turns are added once.
  tdd_cap:
    triggers: [builder.exhausted, test_writer.exhausted]
    when: '!run.auto || times("tdd.more") == 0'
    ask:
      question: Section ${{ item.id }} is not green after ${{ event.payload.limit }} turns of its ${{ event.payload.hat }}. What now?
      choices:
        tdd.show: {description: Show the last test output}
        tdd.more: &more {description: Add 10 turns, grant: {builder: 10, test_writer: 10}}
        tdd.skip: &skip {description: "Set the section aside, and go on with those that do not need it"}
      auto: tdd.more

  tdd_output:
    triggers: [tdd.show]
    ask:
      question: |
        ${{ let seen = latest(latest("test_writer.exhausted") == nil ? "gate.refused" : "red.refused");
            type(seen) == "map" ? join(seen.problems ?? [], "\n") + "\n" + (seen.output ?? "") : seen ?? "No test has failed a gate." }}
      choices: {tdd.more: *more, tdd.skip: *skip}
      auto: tdd.more

  # The section's review. At the cap, what is open is written down and the work goes on.
  section_diff:
    triggers: [gates.passed]
    announce: ${{ latest("tests.green").summary }}
    run:
      command: [ralph, tools, diff, -o, ".planning/reviews/sections/section-${{ item.id }}/changes.diff", *not_the_work]
      ok: section.changed
      fail: section.empty

  section_reviewer:
    triggers: [section.changed]
    publishes: [section.opinion]
    max_activations: ${{ params.max_section_review_iterations }}
    writes: []
    instructions: |
      Review the work for .planning/sections/section-${{ item.id }}.md. Its tests pass. The diff is in
      ${{ event.payload.file }}; read the changed files whole too.

      - Fidelity: does it do what the section and .planning/angry-ralph-plan.md say, no less and no more?
      - Substance: is it a real implementation, or shaped to fit the tests?
      - Logic: edges, errors, resources, unsafe input.
      - Tests: do they assert the contracts' values? Was a contract or an earlier test weakened?
      - Fit: will the later sections in .planning/sections/index.md find the interfaces that they expect?
    extra_instructions: [*how_to_review, '${{ latest("section.replied")?.history }}']

  section_verdict:
    triggers: [section.opinion]
    run:
      command: [ralph, tools, findings, record, "section-${{ item.id }}", --source, coordinator,
                --write, ".planning/reviews/sections/section-${{ item.id }}/review-{round}.md"]
      ok: section.approved
      fail: section.rejected

  section_fixer:
    triggers: [section.rejected]
    publishes: [section.fixed]
    announce: *why
    writes: *code_only
    instructions: |
      The review of the work for .planning/sections/section-${{ item.id }}.md is in your event.
      With each bug that you fix, add a test that would have caught it. Run all the tests before you report.
    extra_instructions: [*how_to_triage, *how_to_code]

  section_replies:
    triggers: [section.fixed]
    run: {command: [ralph, tools, findings, reply, "section-${{ item.id }}"], ok: section.replied}

  section_leftovers:
    triggers: [section_reviewer.exhausted]
    announce: The review rounds are used up. Going on without approval; see .planning/reviews/sections/section-${{ item.id }}/unresolved.md.
    run:
      command: [ralph, tools, findings, report, "section-${{ item.id }}",
                --unresolved, ".planning/reviews/sections/section-${{ item.id }}/unresolved.md"]
      ok: section.unresolved

  # The commit. With nobody to ask, it is tried twice.
  commit:
    triggers: [section.approved, section.unresolved, commit.retry]
    run:
      command: [ralph, tools, commit, -m, "feat(section-${{ item.id[:2] }}): ${{ item.id[3:] }}", *not_the_work]
      ok: section.committed
      fail: commit.refused

  commit_trouble:
    triggers: [commit.refused]
    when: '!run.auto || times("commit.refused") == 1'
    ask:
      question: |
        Section ${{ item.id }} could not be committed: ${{ event.payload.output ?? event.payload.summary }}
      choices:
        commit.retry: {description: "I have removed the cause, or made the commit myself"}
        commit.skip: {description: "Leave the work unstaged for now, and go on"}
      auto: commit.retry

  leave_uncommitted:
    triggers: [commit.skip, commit.refused]
    announce: Section ${{ item.id }} is NOT committed. Its work stays in the tree.
    run:
      command: *set_status
      env: {ROW: "${{ item.id[:2] }}", FROM: in_progress, TO: uncommitted}
      ok: section.done

  close_section:
    triggers: [section.committed]
    announce: *why
    run:
      command: *set_status
      env: {ROW: "${{ item.id[:2] }}", FROM: in_progress, TO: complete}
      ok: section.done

  # A section that is given up leaves the tree, or its red tests would fail the next one.
  set_aside:
    triggers: [tdd.skip, builder.exhausted, test_writer.exhausted, section.empty,
               test_writer.failed, builder.failed, section_reviewer.failed, section_fixer.failed]
    announce: Giving up on section ${{ item.id }}, after ${{ event.topic }}.
    run:
      command: ralph tools test forget >/dev/null && ralph tools set-aside --keep .planning
      ok: section.aside

  fail_section:
    triggers: [section.aside]
    announce: *why
    run:
      command: *set_status
      env: {ROW: "${{ item.id[:2] }}", FROM: in_progress, TO: failed}
      ok: section.skipped

  # ---- Nothing goes further until all is built and committed -----------------

  sections_left:
    triggers: [sections.done]
    when: len(event.payload.failed) > 0
    publish:
      topic: work.left
      payload: |
        ${{ event.payload.results | filter(!.ok) | map(.key + " is not built: " + .reason) | join("\n") }}
        Continuing starts those sections afresh.
        ${{ event.payload.results | filter(.ok && .payload?.status == "uncommitted") | map(.key + " is not committed") | join("\n") }}

  catch_up:
    description: Commits whatever an earlier commit had to leave.
    triggers: [sections.done]
    run:
      command: [ralph, tools, commit, -m, "feat: work whose commit was put off", *not_the_work]
      ok: work.committed
      fail: work.uncommitted

  commits_left:
    triggers: [work.uncommitted]
    publish:
      topic: work.left
      payload: |
        Work is uncommitted: ${{ event.payload.summary }}
        Remove the cause or commit by hand, then continue.
        ${{ latest("sections.done").results | filter(.payload?.status == "uncommitted") | map(.key + " is not committed") | join("\n") }}

  update_index:
    triggers: [work.committed]
    run:
      command: *set_status
      env: {ROW: "[0-9]*", FROM: uncommitted, TO: complete}
      ok: index.updated

  unfinished:
    description: Stops the run, saying what is left. Continuing goes back to the sections.
    triggers: [work.left]
    run: {command: cat; exit 1, stdin: "${{ event.payload }}"}
    resume_event: sections.ready

  # ---- Phase 6: final review -------------------------------------------------
  # Each round starts from work that is green and committed.

  final_stub_gate:
    triggers: [index.updated, final.replied]
    run: {command: *find_stubs, ok: final.no_stubs, fail: final.refused}

  final_test_gate:
    triggers: [final.no_stubs]
    run: {command: &check_tests ralph tools test check --allow-edits, ok: final.green, fail: final.refused}

  final_commit:
    triggers: [final.green]
    run:
      command: [ralph, tools, commit, -m, "fix: address final review findings (iteration ${{ times('final.panel') }})", *not_the_work]
      ok: final.committed
      fail: work.uncommitted

  final_fixes:
    triggers: [final.committed]
    run:
      command: [ralph, tools, findings, fixed-in, final, '${{ event.payload.status == "committed" ? event.payload.commit[:10] : "" }}']
      ok: final.noted

  final_diff:
    triggers: [final.noted]
    run:
      command: [ralph, tools, diff, -o, .planning/reviews/final/changes.diff, *not_the_work]
      ok: final.changed

  final_history:
    triggers: [final.changed]
    run: {command: ralph tools findings show final, ok: final.ready}

  final_round:
    triggers: [final.ready, final.undecided]
    # What is mended for the project's own gates is reviewed too.
    max_activations: ${{ params.max_review_iterations + times("finish.failed") }}
    announce: "Phase 6 of 6: final review, round ${{ times('final.panel') + 1 }}."
    publish: {topic: final.panel, payload: *panel}

  final_reviews:
    triggers: [final.panel]
    announce: *announce_panel
    for_each: {<<: *each_reviewer, start: final.review, ok: [final.opinion], failed: [final_reviewer.failed], done: final.reviewed}

  final_reviewer: &final_reviewer
    triggers: [final.review]
    publishes: [final.opinion]
    backend: ${{ item.backend }}
    on_trouble: fail
    writes: []
    instructions: |
      Review the finished work as a whole. The diff is in .planning/reviews/final/changes.diff, and all the tests
      pass. Each section was reviewed alone, so look for what that would miss: bugs where sections meet,
      security holes, errors that nobody handles, and gaps between the code and .planning/angry-ralph-plan.md
      or the spec. Follow at least one real use from its entry point to its end.
      Any unresolved.md under .planning/reviews lists what earlier reviews left open: raise what still holds.
    extra_instructions: [*how_to_review, '${{ latest("final.panel").history }}']

  final_stand_in:
    <<: *final_reviewer
    triggers: [final.unreviewed]
    max_activations: 10
    announce: No reviewer answered. Falling back to ${{ latest("final.panel").stand_in.name }}.
    backend: ${{ latest("final.panel").stand_in.backend }}
    on_trouble: wait

  final_verdict:
    triggers: [final.reviewed, final.opinion]
    run:
      command: [ralph, tools, findings, record, final, --write, ".planning/reviews/final/iteration-{round}",
                --source, '${{ latest("final.panel").stand_in.name }}']
      ok: final.approved
      fail: final.rejected
      exits: {3: final.unreviewed, 4: final.undecided}

  final_fixer:
    triggers: [final.rejected, final.refused]
    publishes: [final.fixed]
    announce: *why
    max_activations: ${{ params.max_tdd_iterations }}
    writes: *code_only
    instructions: |
      Every section of .planning/angry-ralph-plan.md is built. Your event holds either the final review or,
      if it is final.refused, a check that fails now: then mend that, and send an empty list of replies.
      With each bug that you fix, add a test that would have caught it. Run all the tests before you report.
    extra_instructions: [*how_to_triage, *how_to_code]

  final_replies:
    triggers: [final.fixed]
    run: {command: ralph tools findings reply final, ok: final.replied}

  # ---- The end ---------------------------------------------------------------

  summary:
    triggers: [final.approved, final_round.exhausted]
    run:
      command: [ralph, tools, findings, report, final,
                --summary, .planning/reviews/final/review-summary.md, --unresolved, .planning/reviews/final/unresolved.md]
      ok: final.reported

  list_reviews:
    triggers: [final.reported]
    run: {command: ralph tools findings list, ok: reviews.listed}

  list_commits:
    triggers: [reviews.listed]
    run: {command: ralph tools commits, ok: commits.listed}

  finish:
    triggers: [commits.listed]
    publish:
      topic: LOOP_COMPLETE
      payload: |
        ${{ let left = filter(latest("reviews.listed").reviews, !.approved || len(.questions) > 0);
            len(left) == 0 ? "Every review approved." : join(concat(
              ["UNRESOLVED: the work went on with these reviews open. See each unresolved.md under .planning/reviews."],
              map(left, "- " + .summary)), "\n") }}
        Review ${{ latest("final.reported").summary }}. See .planning/reviews/final/review-summary.md.
        ${{ latest("final.green").summary }}
        ${{ event.payload.commits | map(.commit[:10] + " " + .subject) | join("\n") }}

  # ---- When one of the project's own gates refuses completion ----------------

  gate_fixer:
    triggers: [finish.failed, mend.refused]
    publishes: [gate.mended, gate.beyond]
    max_activations: 3
    writes: *code_only
    instructions: |
      Every section of .planning/angry-ralph-plan.md is built and committed, but a check fails. Your event holds
      its real output. Make the smallest change that removes the cause, and run the check and all the tests.
      Never weaken the check or its settings.
    extra_instructions: [*how_to_code]

  mend_stub_gate:
    triggers: [gate.mended]
    run: {command: *find_stubs, ok: mend.no_stubs, fail: mend.refused}

  mend_test_gate:
    triggers: [mend.no_stubs]
    run: {command: *check_tests, ok: mend.green, fail: mend.refused}

  mend_commit:
    triggers: [mend.green]
    run:
      command: [ralph, tools, commit, -m, "fix: pass the project's gates", *not_the_work]
      ok: work.committed
      fail: work.uncommitted

  gate_left:
    triggers: [gate.beyond, gate_fixer.exhausted]
    publish:
      topic: work.left
      payload: |
        ${{ event.topic == "gate.beyond" ? event.payload : "The turns for mending a gate are used up." }}
        Mend it and continue: ${{ latest("finish.failed") }}
