version: 1
cli: {backend: script, script: agent.yml}
event_loop:
  prompt: Write the release notes.
  starting_event: work.start

hooks:
  enabled: true
  events:
    pre.human.interact: &notify
      - {name: notify, command: [sh, notify.sh], on_error: warn}
    pre.provider.wait: *notify
    post.loop.complete: *notify
    post.loop.error: *notify

hats:
  writer:
    triggers: [work.start]
    publishes: [notes.written]
    instructions: Write the release notes in NOTES.md.
  approver:
    triggers: [notes.written]
    ask:
      question: The release notes are written. Publish them?
      choices:
        release.approved: {}
  publisher:
    triggers: [release.approved]
    run: {command: cat NOTES.md, ok: LOOP_COMPLETE}
