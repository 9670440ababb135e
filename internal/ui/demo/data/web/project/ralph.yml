version: 1
cli: {backend: script, script: ../agent.yml}
proof:
  command: sh tests/run.sh "$RALPH_JUNIT"
  test_changes: ask
hats:
  planner:
    triggers: [task.start, vat.included, vat.added, proof.failed, proof.refused]
    publishes: [plan.ready, vat.unclear]
    max_activations: 3
    instructions: Split the spec into tasks.
  tasks:
    triggers: [plan.ready]
    for_each: {items: event.payload.tasks, key: item.id, start: task.begin, ok: [task.approved], done: tasks.done}
  builder:
    triggers: [task.begin, task.rejected]
    publishes: [task.built]
    max_activations: 5
    instructions: Build the task, with tests.
  tests:
    triggers: [task.built]
    run: {command: sh tests/run.sh, ok: task.tested, fail: task.rejected}
  reviewer:
    triggers: [task.tested]
    publishes: [task.approved, task.rejected]
    writes: []
    instructions: Review the task against the spec.
  proof: {triggers: [tasks.done], use: builtin:parts/prove, with: {whole: true}}
  finish: {triggers: [proof.passed], publish: LOOP_COMPLETE}
  owner:
    triggers: [vat.unclear]
    ask:
      question: Do the prices include the tax already?
      choices: {vat.included: They do, vat.added: It comes on top}
