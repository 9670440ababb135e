# ralph run -H builtin:prd -P prd.json
# ralph run -H builtin:prd -p "what to build"
version: 1
name: prd
description: Build the stories of a prd.json one by one, each checked by ralph and signed off by a critic.

params:
  deslop: {default: true, description: Tidy each story once it is approved}
  max_attempts: {default: 3, description: Attempts at a story before it is set aside and reported}
  commit: {default: false, description: "Commit each story, on the PRD's branchName if it has one"}

event_loop:
  starting_event: work.start
  completion_promise: LOOP_COMPLETE
  reopen_with: builtin:revise
  resume_event: work.resume
  # The caps of the hats govern.
  default_limits: {max_iterations: 10000, max_runtime_seconds: 604800, refusal_limit: 3}
  stall_limit: 0
  max_consecutive_failures: 3

x-paths:
  - &prd '${{ latest("prd.found").path }}'
  - &progress '${{ latest("prd.found").dir }}/progress.txt'
  # Only ralph sets `passes`.
  - &all_but_the_prd ["**", '!${{ latest("prd.found").path }}']

hats:
  prd: {use: builtin:prd/find, triggers: [work.start, work.resume]}

  the_run:
    triggers: [prd.found]
    steps:
      read:
        description: Takes the open stories, and freezes them for this pass
        run: {command: [ralph, tools, plan, open, --context, *prd], ok: prd.accepted}
      branch:
        description: Moves from the default branch to the PRD's
        when: params.commit
        run: [ralph, tools, branch, --, "${{ event.payload.branch }}"]
      start: {use: builtin:prd/log, with: {step: init, note: '${{ latest("prd.accepted").summary }}'}}
      story:
        use: builtin:parts/each-task
        ids: {this: stories, this_fault: fault, this_aside: set_aside}
        topics: {this.faulted: attempt.failed}
        with:
          tasks: latest("prd.accepted").tasks
          faults:
            [save_reply.failed, diff.failed, check.failed, check.refused, review.rejected, verdict.failed,
             save_tidying.failed, save_recheck.failed, log_tidying.failed,
             pass.failed, log_pass.failed, log_complete.failed, commit.failed]
          give_up: [begin.exhausted, begin.failed, log.failed, executor.failed, undo.failed]
          keep: [.omni, *progress]
      settle:
        description: Names the stories that are left, if any are
        run: [ralph, tools, plan, settle, *prd]
      whole: {use: builtin:prd/final-review}

  # Each attempt is an iteration, with a folder of its own.
  one_attempt:
    triggers: [story.start, log.done]
    steps:
      begin:
        description: Opens the next iteration's folder
        max_activations: ${{ params.max_attempts }}
        run: {command: [ralph, tools, attempt, begin, ".omni/runs/ralph-${{ run.id }}"], ok: attempt.begun}
      executor:
        name: Executor
        description: Builds one story, or mends what was found
        # The final review needs no executor until it objects.
        when: item.whole != true || times("attempt.begun") > 1
        publishes: [story.built, story.blocked]
        writes: *all_but_the_prd
        instructions:
          - {file: builtin:prd/executor.md}
          - {file: builtin:prompts/declare.md}
          - {file: builtin:prompts/checks.md}
          - {file: builtin:prd/story.md}
      save_reply:
        description: Keeps the executor's own account
        run:
          command: [ralph, tools, write, '${{ latest("attempt.begun").dir }}/executor-output.md']
          stdin: ${{ event.payload.summary }}
      diff:
        description: Saves the real diff for the reviewers
        run:
          command:
            [ralph, tools, diff, -o, '${{ latest("attempt.begun").dir }}/diff.patch',
             '--since=${{ item.whole == true ? "run" : "scope" }}',
             '--allow-empty=${{ item.whole == true || latest("story.built").already_met == true }}',
             --exclude, .omni, --exclude, *progress, --exclude, *prd]
          ok: diff.ready
      check:
        use: builtin:parts/prove
        with:
          whole: ${{ item.whole == true }}
          checks: '${{ concat(params.checks, (item.whole == true ? latest("prd.accepted").checks : item.checks) ?? []) }}'
          spec: *prd
          exclude: &papers [.omni, *progress, *prd]
      review: {use: builtin:prd/review}
      tidying:
        when: params.deslop && latest("diff.ready")?.files != []
        steps:
          tidy:
            use: builtin:parts/tidy
            ids: {this_agent: deslop, this_check: recheck, this_undo: undo}
            tune: {deslop: {name: Deslop}}
            with: {instructions: {file: builtin:prd/deslop.md}, writes: *all_but_the_prd, exclude: *papers}
          save_tidying:
            description: Keeps the agent's own account of the tidying
            run:
              command: [ralph, tools, write, '${{ latest("attempt.begun").dir }}/deslop-output.md']
              stdin: '${{ let end = event.payload.results[0].payload; (end.account ?? "") == "" ? end.summary : end.account }}'
          save_recheck:
            description: Keeps what the proof said of the tidying
            run:
              command: [ralph, tools, write, '${{ latest("attempt.begun").dir }}/regression-output.md']
              stdin: &tidied ${{ latest("tidy.done").results[0].payload.summary }}
          log_tidying: {use: builtin:prd/log, with: {step: deslop, note: *tidied}}
      pass:
        description: Sets passes
        run: [ralph, tools, plan, mark, --boxes, --, *prd, "${{ key }}"]
      log_pass: {use: builtin:prd/log, with: {step: story_done, note: "${{ item.id }} ${{ item.title }}", verdict: APPROVED}}
      commit:
        description: Commits the story with the PRD and progress.txt, and none of your files
        triggers: [log_complete.done]
        when: params.commit
        run:
          [ralph, tools, commit, -m, '${{ item.commit != "" ? item.commit : "feat: " + item.id + " - " + item.title }}',
           --add, *prd, --add, *progress, --add, "!.omni", --exclude, .omni]
      passed: {description: Ends the story, triggers: [log_complete.done], publish: story.passed}

  log:
    use: builtin:prd/log
    triggers: [attempt.failed]
    with:
      step: '${{ event.payload.topic startsWith "check." ? "regression_warn" : "rejected" }}'
      note: "${{ item.id }}: ${{ event.payload.summary }}"
      verdict: REJECTED
