version: 1
description: A gate checks the agent's draft, and a person has the last word.

cli: {backend: script, script: agent.yml}

event_loop:
  starting_event: work.start
  prompt: Write NOTES.md, the release notes for the changes in changes.txt.

backpressure:
  gates:
    - name: finished
      command: "! grep -n TODO NOTES.md"
      on: [draft.ready]
      on_fail: Leave no TODO in the notes.

hats:
  writer:
    triggers: [work.start, revise]
    publishes: [draft.ready]
    instructions: Write or revise NOTES.md for users, then emit draft.ready.

  editor:
    triggers: [draft.ready]
    ask:
      question: Is NOTES.md ready to publish?
      choices:
        revise: Send it back, and say what to change
        approve: Publish it

  publisher:
    triggers: [approve]
    run: {command: cp NOTES.md RELEASE.md, ok: LOOP_COMPLETE}
