# ralph run -H builtin:tasks -p "what to build" --param name=login
# ralph run -H builtin:tasks -P specs/login/tasks.md
# ralph run -H builtin:tasks                         (the current spec)
version: 1
name: tasks
description: Write a spec's research, requirements, design and tasks.md, then run the tasks, in parallel where marked.

params:
  name: {default: "", description: "The spec's name. By default it is the prompt file's spec, or the current one"}
  quick: {default: false, description: "Write all the documents in one turn, and ask for no approval"}
  max_retries: {default: 5, description: Further attempts at a task before it is set aside}
  concurrency: {default: 3, description: "How many [P] tasks run at once. With 1 there are no worktrees"}
  copy: {default: [], description: "Globs of uncommitted files that a worktree needs, such as .env"}
  from_task: {default: "", description: The first task to take}
  to_task: {default: "", description: The last task to take}
  optional: {default: false, description: Take optional tasks too}
  branch: {default: true, description: Move from the default branch to feat/NAME}
  verify_timeout: {default: 10m, description: How long a Verify command may take}
  tests: {default: true, description: "At the end, hold the project's tests to how they stood at the start"}
  ignore_tests: {default: [], description: Tests that may fail or vanish}

event_loop:
  prompt: Carry on with the current spec.
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800}
  stall_limit: 0
  max_consecutive_failures: 3

events:
  task.built:
    description: You have done all that you can. ralph checks it next.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string}
        learnings: {type: array, items: {type: string}, description: what later tasks should know}
        manual: {type: array, items: {type: string}, description: any step of the task that you left for a person}
  task.blocked:
    description: Only a person can unblock this task. Say what they must do. Prefer it to a question, which holds up every other task.
  qa.passed:
    description: You saw for yourself that all of it holds. Say how.
  qa.rejected:
    description: Something does not hold, or cannot be shown to. Say what, and where.

x-paths: &paths
  NAME: ${{ latest("spec.found").name }}
  SPEC: ${{ latest("spec.found").dir }}
  PLAN: ${{ latest("spec.found").plan }}
  PROGRESS: ${{ latest("spec.found").dir }}/.progress.md

x-author: &author
  triggers: [document.wanted, document.revise, inspect.failed]
  publishes: [document.written]
  writes: ['${{ latest("spec.found").dir }}/${{ latest("document.wanted") }}']
  extra_instructions:
    - |
      Write it as ${{ latest("spec.found").dir }}/${{ latest("document.wanted") }}, building on the documents that are in that
      folder. Write no code. If your event asks for changes or reports faults, revise the document to answer each.

x-task-format: &task-format |
  Plan a proof of concept first, under four headings:
  Phase 1: Make It Work (the shortest path that runs from end to end, with no tests yet), Phase 2: Refactoring,
  Phase 3: Testing, and Phase 4: Quality Gates (lint, types, and all that CI runs; never push).
  Each task fits one sitting, and is done by somebody who has read only the spec. Write it so:

  - [ ] 1.1 Title
    - **Do**: the steps
    - **Files**: `path`, `path`
    - **Done when**: what can be seen
    - **Verify**: `one shell command`
    - **Commit**: `feat(scope): message`

  ralph runs Verify from the project's root. It must need no person, fail before the task and exit 0 after it.
  After every two or three tasks put a checkpoint, as in `- [ ] 1.3 [VERIFY] Title`, with `**Commit**: None`.
  Put [P] after the ids of neighbouring tasks only if they share no file and none needs another: they run at once.
  Add `- **Depends on**: 1.1` where a task is pointless without another. Leave every box empty.

hats:
  # The spec

  find:
    description: Finds the spec, or names a new one, and makes it the current one
    triggers: [work.start, work.resume]
    when: times("documents.listed") == 0
    run:
      command:
        - ralph
        - tools
        - spec
        - find
        - --switch
        - '--file=${{ run.prompt_path != "" ? run.prompt_path : run.prompt[:200] }}'
        - '--goal=${{ run.prompt == "Carry on with the current spec." ? "" : run.prompt[:200] }}'
        - --
        - ${{ params.name }}
      ok: spec.found

  branch:
    description: Moves off the default branch
    triggers: [spec.found]
    run:
      command: [ralph, tools, branch, '${{ params.branch ? "feat/" + replace(event.payload.name, " ", "-") : "" }}']
      ok: branch.ready

  baseline:
    description: Notes which tests pass before any work
    triggers: [branch.ready]
    when: params.tests
    run: {command: ralph tools test baseline, ok: tests.known, exits: {3: tests.known}}

  list:
    description: Lists the documents that come after the last one written
    triggers: [branch.ready, tests.known, baseline.failed]
    publish:
      topic: documents.listed
      payload: >-
        ${{ let spec = latest("spec.found");
        let order = ["research.md", "requirements.md", "design.md", "tasks.md"];
        spec.has_plan ? [] : order[(findLastIndex(order[:3], # in spec.files) ?? -1) + 1:] }}

  # The documents

  # Of the hats that share a trigger, the first whose guard holds takes the event.
  synthesizer:
    name: Plan synthesizer
    description: Writes all the documents in one turn, under quick
    triggers: [documents.listed, work.resume, inspect.failed]
    when: params.quick && len(latest("documents.listed")) > 0 && times("spec.ready") == 0
    publishes: [document.written]
    max_activations: 3
    writes: ['${{ map(latest("documents.listed"), latest("spec.found").dir + "/" + #) }}']
    instructions: |
      Study the objective and the code, then write ${{ join(latest("documents.listed"), ", ") }} in ${{ latest("spec.found").dir }}.
      Keep them short. Research says what is there to build on and how the project is tested; requirements give
      numbered criteria that can be checked; the design names the parts, their files and their interfaces.
      Nobody will be asked, so state what you assume. Write no code. If your event reports faults, mend them.
    extra_instructions: [*task-format]

  next:
    description: Calls for the next document
    triggers: [documents.listed, document.approved, work.resume]
    when: '!params.quick && times("document.approved") < len(latest("documents.listed"))'
    publish:
      topic: document.wanted
      payload: ${{ latest("documents.listed")[times("document.approved")] }}

  researcher:
    <<: *author
    name: Research analyst
    description: Finds out what is there, and what is feasible
    when: latest("document.wanted") == "research.md"
    instructions: |
      Research the objective: the code that it touches, the patterns and libraries to reuse, how others have
      solved it, and the risks. Find the commands that build, lint and test this project, and try them.
      Keep what you checked apart from what you suppose, and give sources. End with whether it is feasible,
      what you recommend, and the questions that are open.

  product_manager:
    <<: *author
    name: Product manager
    description: Says what is wanted
    when: latest("document.wanted") == "requirements.md"
    instructions: |
      State the requirements: user stories (US-1, …), each with acceptance criteria (AC-1.1, …) that can be seen
      to be true or false; then what is needed of speed, security and the like; then what is out of scope.
      Say what is wanted and why, never how. Cover all of the objective, and add nothing to it.

  architect:
    <<: *author
    name: Architect
    description: Says how it will be built
    when: latest("document.wanted") == "design.md"
    instructions: |
      Design the simplest thing that meets the requirements and fits the code: its parts and their interfaces,
      how data flows, the files to add or change, how errors are handled, and how it will be tested.
      For each real choice, give what else was possible and why it lost. Trace each requirement to a part.

  planner:
    <<: *author
    name: Task planner
    description: Breaks the design into tasks that can be checked
    instructions: *task-format

  inspect:
    description: Sees that the documents exist, and that the plan can be run
    triggers: [document.written]
    max_activations: 12
    run:
      env:
        <<: *paths
        DOCUMENTS: '${{ params.quick ? join(latest("documents.listed"), " ") : latest("document.wanted") }}'
      command: |
        for name in $DOCUMENTS; do
          [ -s "$SPEC/$name" ] || { echo "$SPEC/$name is missing or empty"; exit 1; }
          [ "$name" != tasks.md ] || ralph tools plan check --runnable "$PLAN" || exit 1
        done
      ok: document.sound

  approve:
    description: Asks you to approve each document
    triggers: [document.sound]
    when: '!params.quick'
    ask:
      question: Read ${{ latest("spec.found").dir }}/${{ latest("document.wanted") }}, and edit it if you like. Is it approved?
      choices:
        document.approved: {description: Go on}
        document.revise: {description: Say what to change, grant: {inspect: 1}}
      auto: document.approved

  ready:
    description: Ends the writing
    triggers: [documents.listed, document.sound, document.approved, work.resume]
    publish: spec.ready

  # The plan

  accept:
    description: Commits the spec, and freezes the open tasks for this pass
    triggers: [spec.ready]
    run:
      env:
        <<: *paths
        FROM: ${{ params.from_task }}
        TO: ${{ params.to_task }}
        OPTIONAL: ${{ params.optional }}
        VERB: '${{ times("tasks.ready") == 0 ? "add" : "update" }}'
      command: |
        set -e
        ralph tools plan progress "$PLAN" "$PROGRESS" >/dev/null
        said=$(ralph tools commit -m "docs(spec): $VERB spec for $NAME" --add "$PLAN" --add "$PROGRESS" \
          --include "$SPEC/{research,requirements,design}.md" --exclude specs/.current-spec) || { printf '%s\n' "$said"; exit 1; }
        ralph tools plan open "$PLAN" --from "$FROM" --to "$TO" --optional="$OPTIONAL"
      ok: tasks.ready

  tasks:
    description: Runs the tasks in order, and neighbouring [P] tasks at once
    triggers: [tasks.ready]
    for_each:
      items: event.payload.tasks
      key: item.key
      allow_empty: true
      concurrency: ${{ params.concurrency }}
      # A group ends with its phase.
      parallel: &in-a-group >-
        let before = event.payload.tasks[max(index - 1, 0)];
        params.concurrency > 1 && item.parallel && (before.phase == item.phase || !before.parallel)
      isolate: *in-a-group
      # A checkpoint stands for all that comes before it.
      after: 'item.checkpoint ? map(event.payload.tasks[:index], .key) : item.depends_on'
      copy: ['${{ let spec = latest("spec.found"); spec.dir == "." ? spec.plan : spec.dir }}', "${{ params.copy }}"]
      shared: ['${{ latest("spec.found").plan }}', '${{ latest("spec.found").dir }}/.progress.md']
      start: task.start
      ok: [task.done]
      failed: [task.stuck]
      abort: [set_aside.failed]
      done: tasks.done

  # One task. It is done when its executor has signalled, has left no step to a
  # person, its Verify has passed, and its box is ticked and committed.

  # A checkpoint skips its executor until something fails.
  executor:
    name: Executor
    description: Does one task
    triggers: [task.start, attempt.failed]
    when: event.topic == "attempt.failed" || !item.checkpoint
    publishes: [task.built, task.blocked]
    max_activations: ${{ params.max_retries + 1 }}
    # Only ralph ticks a box, and no task rewrites a Verify command.
    writes: ["**", '!${{ latest("spec.found").plan }}', '!${{ latest("spec.found").dir }}/.progress.md']
    instructions: |
      Do this task of ${{ latest("spec.found").plan }}, and no other:

      ${{ item.text }}

      First read the documents in ${{ latest("spec.found").dir }}, and the learnings in its .progress.md. Keep to the
      task's files, since other tasks may be running. Run its Verify yourself, from the project's root. Automate
      any step that looks manual. If your event reports a failed attempt, that work is in the tree: mend it.
      Do not tick the box or commit. ralph does both, once it has seen Verify pass.

  # A task.built that leaves no manual step passes this hat by, and goes to verify.
  fault:
    description: Puts every way to fail in one form
    triggers: [task.built, verify.failed, qa.rejected, finish.failed]
    when: event.topic != "task.built" || len(event.payload.manual ?? []) > 0
    publish:
      topic: attempt.failed
      payload:
        summary: >-
          ${{ event.topic == "task.built" ? "it leaves steps for a person: " + join(event.payload.manual, "; ")
          : type(event.payload) == "map" ? event.payload.summary : event.payload }}
        detail: ${{ event.payload }}

  verify:
    description: Runs the task's Verify command, as it was when the plan was accepted
    triggers: [task.start, task.built]
    run:
      command: [ralph, tools, verify, "--timeout=${{ params.verify_timeout }}", --, "${{ item.verify_runnable ? item.verify : nil }}"]
      ok: verify.passed
      exits: {3: verify.absent}

  qa:
    name: QA engineer
    description: Judges a checkpoint, or a task that has no command to run
    triggers: [verify.passed, verify.absent]
    when: item.checkpoint || event.topic == "verify.absent"
    publishes: [qa.passed, qa.rejected]
    writes: []
    instructions: |
      Find out whether this task of ${{ latest("spec.found").plan }} is done:

      ${{ item.text }}

      Take nobody's word for it. Read the code and `git status`, run what can be run, and hold the result to the task
      and to the requirements that it cites. Stubs, and tests that could not fail, do not count. Leave to later
      tasks what is theirs. Mend nothing.

  finish:
    description: Ticks the box, notes the progress, and makes the task's one commit
    triggers: [verify.passed, qa.passed]
    run:
      env:
        <<: *paths
        LEARNED: ${{ join(latest("task.built")?.learnings ?? [], "\n") }}
        ADD_ONLY: ${{ item.parallel }}
        MESSAGE: >-
          ${{ let name = latest("spec.found").name; item.commit != "" ? item.commit
          : item.no_commit || item.checkpoint ? "chore(" + name + "): complete task " + item.id : "feat(" + name + "): " + item.title }}
      command: |
        set -e
        ralph tools plan mark -- "$PLAN" "$RALPH_ITEM" >/dev/null
        ralph tools plan progress "$PLAN" "$PROGRESS" --learned "$LEARNED" --add-only="$ADD_ONLY" >/dev/null
        ralph tools commit -m "$MESSAGE" --add "$PLAN" --add "$PROGRESS"
      ok: task.committed

  hand_over:
    description: Carries the learnings out of a worktree, in case git ignores .progress.md
    triggers: [task.committed]
    publish:
      topic: task.done
      payload: {learnings: '${{ latest("task.built")?.learnings ?? [] }}'}

  set_aside:
    description: Saves a stuck task's attempt on a ref, and goes back to the last good tree
    triggers: [task.blocked, executor.exhausted, executor.failed, qa.failed]
    run:
      command:
        - ralph
        - tools
        - set-aside
        - --reason
        - >-
          ${{ event.topic == "executor.exhausted"
          ? "it failed " + string(times("attempt.failed")) + " times, lastly with: " + string(latest("attempt.failed").summary)
          : event.topic + ": " + string(event.payload) }}
      ok: task.stuck

  # The end

  wrap_up:
    description: Ticks finished parents, and completes .progress.md with the last commits
    triggers: [tasks.done]
    run:
      env:
        <<: *paths
        LEARNED: ${{ join(flatten(map(filter(event.payload.results, .ok), .payload.learnings)), "\n") }}
      command: |
        ralph tools plan settle "$PLAN" >/dev/null
        ralph tools plan progress "$PLAN" "$PROGRESS" --learned "$LEARNED" >/dev/null &&
          ralph tools commit -m "docs(spec): update progress for $NAME" --exclude '**' --add "$PLAN" --add "$PROGRESS"
      ok: progress.recorded

  settle:
    description: Names the tasks that are left, if any are
    triggers: [progress.recorded]
    run:
      command: [ralph, tools, plan, settle, '${{ latest("spec.found").plan }}']
      stdin: ${{ latest("tasks.done") }}
      ok: tasks.finished

  regression:
    description: Completes the run if no test that passed at the start has been lost
    triggers: [tasks.finished]
    run:
      command: [ralph, tools, verify, '--tests=${{ times("tests.known") > 0 }}', '--ignore=${{ join(params.ignore_tests, ",") }}']
      ok: LOOP_COMPLETE
      exits: {3: LOOP_COMPLETE}
