version: 1
cli: {backend: claude}
event_loop: {starting_event: go, max_cost_usd: 5, max_runtime_seconds: 600}
backpressure:
  gates: [{name: suite, command: x}]
events:
  listed: {schema: {type: array}}
hats:
  shortcut: {triggers: [go], when: "'codex' in installed", publish: good}
  lister: {triggers: [go], publishes: [listed], instructions: "List ${{ run.spec_dir }}.", fallback: [gemini]}
  all:
    triggers: [listed]
    for_each: {items: event.payload, concurrency: 2, isolate: true, start: one, ok: [checked], done: all.done}
  worker: {triggers: [one, red], publishes: [worked], max_activations: 2, instructions: "Do ${{ item }}."}
  check: {triggers: [worked], run: {command: [check, "${{ item }}"], ok: checked, fail: red, exits: {1: checked}}}
  judge: {triggers: [all.done], when: len(event.payload.failed) == 0, publishes: [good, bad, look], instructions: x}
  looker: {triggers: [look], publishes: [good], concurrency: 2, instructions: x}
  person: {triggers: [bad], ask: {question: "Why ${{ event.payload }}?", choices: [good, go], auto: good}}
  finish: {triggers: [good], run: {command: x, ok: LOOP_COMPLETE}}
