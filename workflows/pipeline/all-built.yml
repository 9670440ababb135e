version: 1
description: Lets nothing go further until every section is built and committed.

outcomes:
  index.updated: All the work is committed.

hats:
  sections_left:
    when: len(event.payload.failed) > 0
    publish:
      topic: work.left
      payload: |
        ${{ event.payload.results | filter(!.ok)
          | map(.key + " is not built: " + (.payload?.summary ?? .reason)) | join("\n") }}
        Continuing starts those sections afresh.

  catch_up:
    description: Commits whatever an earlier commit had to leave.
    triggers: [sections.done]
    run:
      command: [ralph, tools, commit, -m, "feat: work whose commit was put off",
                --exclude, .planning, --exclude, "${{ run.prompt_path }}"]
      ok: work.committed
      fail: work.uncommitted

  update_index: {use: builtin:pipeline/index, triggers: [work.committed], topics: {this.done: index.updated}}

  commits_left:
    triggers: [work.uncommitted]
    publish:
      topic: work.left
      payload: |
        Work is uncommitted: ${{ event.payload.summary }}
        Remove the cause or commit by hand, then continue.

  last_index: {use: builtin:pipeline/index, triggers: [work.left]}

  unfinished:
    description: Stops the run, saying what is left. Continuing goes back to the sections.
    triggers: [last_index.done]
    run:
      command: ralph tools stop
      stdin: |
        ${{ trim(latest("work.left")) }}
        ${{ (times("work.committed") > 0 ? [] : latest("sections.done").results)
          | filter(.ok && .payload?.status == "uncommitted") | map(.key + " is not committed") | join("\n") }}
    resume_event: sections.ready
