# ralph run -H builtin:prd -P prd.json
# ralph run -H builtin:prd -p "what to build"
version: 1
name: prd
description: Build the stories of a prd.json one by one, each checked by ralph and signed off by a critic.

params:
  prd: {default: "", description: "The PRD's path. It is drafted there if it does not exist"}
  critic: {default: architect, description: "Who signs off: architect, critic, code-reviewer, or a backend such as codex"}
  deslop: {default: true, description: Tidy each story once it is approved}
  max_attempts: {default: 3, description: Attempts at a story before it is set aside and reported}
  commit: {default: false, description: "Commit each story, on the PRD's branchName if it has one"}
  checks: {default: [], description: "Commands that must pass after each story, such as a build and a linter"}
  tests: {default: true, description: "Run the project's tests after each story"}
  ignore_tests: {default: [], description: Tests that may fail or vanish}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800}
  stall_limit: 0
  max_consecutive_failures: 3

events:
  story.built:
    description: The work is ready for ralph's checks and for review.
    schema:
      type: object
      required: [summary]
      properties:
        summary: {type: string}
        already_met: {type: boolean, description: true if no change was needed}
  story.blocked:
    description: Only a person can unblock this story. Say what they must do. Prefer it to a question, which holds up every other story.
  review.given:
    schema:
      type: object
      required: [verdict, summary]
      properties:
        verdict: {enum: [APPROVED, REJECTED]}
        summary: {type: string}
        findings:
          type: array
          items:
            type: object
            required: [severity, text]
            properties: {id: {type: string}, severity: {enum: [CRITICAL, WARNING, INFO]}, text: {type: string}}

x-paths: &paths
  PRD: ${{ latest("prd.found").path }}
  PROGRESS: ${{ latest("prd.found").dir }}/progress.txt
  RUN: .omni/runs/ralph-${{ run.id }}
  N: ${{ latest("attempt.begun")?.n ?? 0 }}

# Only ralph sets `passes`.
x-all-but-the-prd: &all-but-the-prd ["**", '!${{ latest("prd.found").path }}']

# The item comes from the journal, so an edit to the PRD cannot change its `verify`.
x-checks: &checks
  - ralph
  - tools
  - verify
  - --tests=${{ params.tests }}
  - --ignore=${{ join(params.ignore_tests, ",") }}
  - --
  - '${{ item.verify_runnable ? item.verify : nil }}'
  - ${{ params.checks }}

x-how-to-review: &how-to-review |
  ${{ parent.text }}

  The real diff is .omni/runs/ralph-${{ run.id }}/iteration-${{ latest("attempt.begun").n }}/diff.patch. Read it, and
  the code around it. If it is empty, the claim is that the code was right already: test that claim.
  ralph's own checks: ${{ latest("check.passed").summary }}
  Test files with rewritten lines, which must not have been weakened: ${{ latest("check.passed").edited ?? "none" }}

  Give each fault as a finding that says where it is and what would mend it. CRITICAL and WARNING
  block the story; taste is INFO. Raise an earlier finding again by its id if it still stands.
  Answer APPROVED only if nothing blocks.

  ${{ latest("review.rejected")?.history }}

hats:
  # The PRD

  analyst:
    name: Analyst
    description: Drafts the PRD when there is none
    triggers: [prd.missing, validate.failed, work.resume]
    when: times("prd.missing") > 0 && times("prd.found") == 0
    publishes: [prd.drafted]
    max_activations: 3
    writes: ['${{ latest("prd.missing").path }}']
    instructions: |
      Study the objective and the code, then write ${{ latest("prd.missing").path }} in this form:

      {"title": "…", "goals": ["…"], "non_goals": ["…"], "acceptance": ["…"],
       "security_relevant": false, "created_at": "UTC time",
       "stories": [{"id": "US-001", "title": "…", "acceptance": ["…"], "dependsOn": [], "passes": false}]}

      Cover all of the objective, and add nothing to it. Each story must fit one sitting and leave the
      project working; put foundations first, and list in dependsOn the stories that it cannot do without.
      A criterion states something about this task that can be seen to be true or false: "works well" is
      none. Where one command would prove a story, give it as "verify", in backticks.
      Set security_relevant if the work touches authentication, secrets, permissions or untrusted input.
      If your event reports faults in the draft, mend them.

  find:
    description: Looks for the PRD
    triggers: [work.start, work.resume]
    run:
      command:
        - ralph
        - tools
        - plan
        - find
        - >-
          ${{ params.prd != "" ? [params.prd] : lower(run.prompt_path) endsWith ".json" ? [run.prompt_path]
          : [run.prompt_path != "" ? run.spec_dir + "/prd.json" : "", "prd.json", "scripts/ralph/prd.json", "ralph/prd.json",
          "tasks/prd.json", ".ralph/prd.json", ".omni/runs/ralph-" + run.id + "/prd.json"] }}
      ok: prd.found
      exits: {3: prd.missing}

  validate:
    description: Holds the draft to the form
    triggers: [prd.drafted]
    run:
      command: [ralph, tools, plan, check, '${{ latest("prd.missing").path }}']
      ok: prd.found

  baseline:
    description: Notes which tests pass before any work
    triggers: [prd.found]
    when: params.tests
    run: {command: ralph tools test baseline, ok: tests.known, exits: {3: tests.known}}

  read:
    description: Takes the open stories, and freezes them for this pass
    triggers: [prd.found, tests.known]
    run:
      command: [ralph, tools, plan, open, '${{ latest("prd.found").path }}']
      ok: prd.accepted

  start:
    description: Opens progress.txt
    triggers: [prd.accepted]
    run:
      env:
        <<: *paths
        BRANCH: '${{ params.commit ? event.payload.branch : "" }}'
        NOTE: ${{ event.payload.summary }}
      command: |
        set -e
        ralph tools branch -- "$BRANCH"
        printf '%s iteration=%s step=init note=%s\n' "$(date -u +%FT%TZ)" "$N" "$NOTE" | ralph tools write "$PROGRESS" --append >/dev/null
      ok: stories.ready

  stories:
    description: Takes the stories in turn
    triggers: [stories.ready]
    for_each:
      items: latest("prd.accepted").tasks
      key: item.key
      after: item.depends_on
      allow_empty: true
      start: story.start
      ok: [story.passed]
      failed: [story.stuck]
      abort: [set_aside.failed]
      done: stories.done

  # One story. Each attempt is an iteration, with a folder of its own.

  begin:
    description: Opens the next iteration's folder
    triggers: [story.start, attempt.logged]
    max_activations: ${{ params.max_attempts }}
    run:
      env: *paths
      command: |
        n=0
        while [ -d "$RUN/iteration-$n" ]; do n=$((n + 1)); done
        mkdir -p "$RUN/iteration-$n" && echo "{\"n\": $n, \"summary\": \"iteration $n\"}"
      ok: attempt.begun

  executor:
    name: Executor
    description: Builds one story, or mends what was found
    triggers: [attempt.begun]
    when: item.whole != true || times("attempt.begun") > 1
    publishes: [story.built, story.blocked]
    writes: *all-but-the-prd
    instructions: |
      Do this, all of it, and no other story of ${{ latest("prd.found").path }}:

      ${{ item.text }}

      First read ${{ latest("prd.found").dir }}/progress.txt, and add to its end whatever later stories should know.
      Write tests for what you build, and run them. Never meet a criterion by narrowing it.
      Do not commit and do not edit the PRD: ralph runs the checks, gets the review and sets `passes`.
      ${{ latest("attempt.failed") == nil ? "" :
        "\nThe last attempt is still in the tree, and it failed. Mend each point:\n" + toJSON(latest("attempt.failed").detail) }}

  # It takes attempt.begun only where the final review skips the executor.
  diff:
    description: Saves the real diff for the reviewers
    triggers: [story.built, attempt.begun]
    run:
      env:
        <<: *paths
        SINCE: '${{ item.whole == true ? "run" : "scope" }}'
        MAY_BE_EMPTY: ${{ item.whole == true || event.payload.already_met == true }}
      stdin: ${{ event.payload.summary }}
      command: |
        ralph tools write "$RUN/iteration-$N/executor-output.md" >/dev/null
        ralph tools diff --since "$SINCE" -o "$RUN/iteration-$N/diff.patch" --exclude .omni --exclude "$PROGRESS" --exclude "$PRD" ||
          [ "$MAY_BE_EMPTY" = true ]
      ok: diff.ready

  check:
    description: Runs the story's own check and the regression checks
    triggers: [diff.ready]
    run: {command: *checks, ok: check.passed, exits: {3: check.passed}}

  reviewers:
    description: Asks the critic, and beside it a security reviewer if the PRD calls for one
    triggers: [check.passed]
    for_each:
      items: 'latest("prd.accepted").security_relevant ? ["critic", "security"] : ["critic"]'
      concurrency: 2
      start: review.start
      ok: [review.given]
      failed: [critic.failed, security.failed]
      done: reviews.done

  security:
    name: Security reviewer
    description: Looks for ways to abuse the change
    triggers: [review.start]
    when: key == "security"
    publishes: [review.given]
    writes: []
    instructions: |
      Review the work below for security alone. Follow each untrusted input to where it is used, and look for
      injection, missing authentication or authorisation, leaked secrets, unsafe defaults and misused cryptography.
    extra_instructions: [*how-to-review]

  critic:
    name: Critic
    description: Holds the work to its acceptance criteria
    triggers: [review.start]
    publishes: [review.given]
    backend: '${{ params.critic in ["architect", "critic", "code-reviewer"] ? "" : params.critic }}'
    writes: []
    instructions: |
      Review the work below. For each criterion, find the code that meets it and the test that shows it.
      ${{ {
        "architect": "Weigh the design too: does it fit the code that is there, and will the remaining stories fit it?",
        "code-reviewer": "Read line by line too, for logic, error handling and edge cases."
      }[params.critic] ?? "Look hardest for what is missing, stubbed or only claimed." }}
    extra_instructions: [*how-to-review]

  verdict:
    description: Approves only if every reviewer did
    triggers: [reviews.done]
    run:
      env: *paths
      command: ralph tools findings record --write "$RUN/iteration-$N/review.md" -- "$RALPH_ITEM"
      ok: review.approved
      fail: review.rejected

  fault:
    description: Puts every way to fail in one form
    triggers: [diff.failed, check.failed, review.rejected, verdict.failed, pass.failed]
    publish:
      topic: attempt.failed
      payload:
        step: '${{ event.topic == "check.failed" ? "regression_warn" : "rejected" }}'
        summary: '${{ type(event.payload) == "map" ? event.payload.summary : event.payload }}'
        detail: ${{ event.payload }}

  log:
    description: Records a failed iteration
    triggers: [attempt.failed]
    run:
      env:
        <<: *paths
        STORY: ${{ toJSON(item.id) }}
        STEP: ${{ event.payload.step }}
        NOTE: '${{ item.id }}: ${{ replace(string(event.payload.summary), "\n", " ") }}'
      command: |
        set -e
        now=$(date -u +%FT%TZ)
        printf '{"iteration": %s, "story": %s, "verdict": "REJECTED", "state": "done", "ended_at": "%s"}\n' "$N" "$STORY" "$now" >"$RUN/iteration-$N/status.json"
        printf '%s iteration=%s step=%s note=%s\n' "$now" "$N" "$STEP" "$NOTE" | ralph tools write "$PROGRESS" --append
      ok: attempt.logged

  # Tidying has a scope of its own, so that it can be undone without the story.
  tidy:
    description: Opens the scope for tidying
    triggers: [review.approved]
    when: params.deslop && item.whole != true
    for_each:
      items: '[item]'
      key: item.key + " tidy"
      start: tidy.start
      ok: [tidy.kept, tidy.undone]
      abort: [undo.failed]
      done: tidy.done

  deslop:
    name: Deslop
    description: Tidies the files that the story changed
    triggers: [tidy.start]
    publishes: [tidy.made]
    writes: *all-but-the-prd
    instructions: |
      This story is approved: ${{ item.title }}. Tidy the files that it changed, and no others:
      ${{ latest("diff.ready").files }}

      Behaviour must stay the same. Prefer deleting to rewriting: dead code, debug output, comments that repeat
      the code, wrappers with one caller, guards against what cannot happen. Keep every test. If there is
      nothing to tidy, change nothing. Do not commit. Say what you did.

  recheck:
    description: Runs the checks again on the tidied code
    triggers: [tidy.made]
    run: {command: *checks, ok: tidy.kept, exits: {3: tidy.kept}}

  undo:
    description: Goes back to the approved code
    triggers: [recheck.failed, deslop.failed]
    run: {command: ralph tools set-aside --reason 'the tidying was undone', ok: tidy.undone}

  pass:
    description: Sets passes, and records the iteration
    triggers: [review.approved, tidy.done]
    run:
      env:
        <<: *paths
        KEY: '${{ item.whole == true ? "" : item.key }}'
        STORY: ${{ toJSON(item.id) }}
        NOTE: ${{ item.id }} ${{ replace(item.title, "\n", " ") }}
        TIDIED: '${{ event.topic == "tidy.done" ? event.payload.results[0].payload.summary : "" }}'
        MESSAGE: '${{ !params.commit ? "" : item.commit != "" ? item.commit : "feat: " + item.id + " - " + item.title }}'
      command: |
        set -e
        now=$(date -u +%FT%TZ)
        note() { printf '%s iteration=%s step=%s note=%s\n' "$now" "$N" "$1" "$2" | ralph tools write "$PROGRESS" --append >/dev/null; }
        printf '{"iteration": %s, "story": %s, "verdict": "APPROVED", "state": "done", "ended_at": "%s"}\n' "$N" "$STORY" "$now" >"$RUN/iteration-$N/status.json"
        [ -z "$TIDIED" ] || note deslop "$TIDIED"
        if [ -n "$KEY" ]; then
          ralph tools plan mark -- "$PRD" "$KEY" >/dev/null
          note story_done "$NOTE"
        else
          note complete "every story passes"
        fi
        [ -z "$MESSAGE" ] || ralph tools commit -m "$MESSAGE" --add "$PRD" --add "$PROGRESS" --add '!.omni' --exclude .omni
      ok: story.passed

  set_aside:
    description: Saves a stuck story's attempt on a ref, and goes back to the last good tree
    triggers: [begin.exhausted, begin.failed, log.failed, story.blocked, executor.failed, undo.failed]
    run:
      env:
        <<: *paths
        REASON: >-
          ${{ event.topic == "begin.exhausted"
          ? "it failed " + string(times("attempt.failed")) + " times, lastly with: " + string(latest("attempt.failed")?.summary)
          : event.topic + ": " + string(event.payload) }}
      command: |
        ralph tools test forget >/dev/null
        ralph tools set-aside --reason "$REASON" --keep .omni --keep "$PROGRESS"
      ok: story.stuck

  # The end

  settle:
    description: Names the stories that are left, if any are
    triggers: [stories.done]
    run:
      command: [ralph, tools, plan, settle, '${{ latest("prd.found").path }}']
      ok: stories.passed

  # The whole PRD goes round like one more story, beginning at its review.
  final:
    description: Has the finished work reviewed as a whole
    triggers: [stories.passed]
    for_each:
      items: |
        [{
          "whole": true, "key": "final", "id": "final", "title": "Final review", "commit": "chore: record the final review",
          "verify_runnable": false,
          "text": "Every story of the PRD passes. Together they must meet the objective, the PRD's goals and these criteria: "
            + toJSON(latest("prd.accepted").acceptance)
        }]
      key: item.key
      start: story.start
      ok: [story.passed]
      failed: [story.stuck, set_aside.failed]
      done: final.done

  finish:
    description: Completes the run, unless the final review still objects
    triggers: [final.done]
    run:
      env:
        OBJECTION: '${{ let r = event.payload.results[0]; r.ok ? "" : r.topic == "story.stuck" ? r.payload.summary : r.reason }}'
      command: |
        [ -z "$OBJECTION" ] && exit
        printf 'the final review is left: %s\n' "$OBJECTION"
        exit 1
      ok: LOOP_COMPLETE
