version: 1
cli: {backend: script, script: ../agent.yml}
proof:
  command: sh tests/run.sh "$RALPH_JUNIT"
hats:
  builder:
    triggers: [task.start, vat.included, vat.added]
    publishes: [LOOP_COMPLETE, vat.unclear]
    instructions: Build what the spec asks, with tests.
  owner:
    triggers: [vat.unclear]
    ask:
      question: Do the prices include the tax already?
      choices: {vat.included: They do, vat.added: It comes on top}
