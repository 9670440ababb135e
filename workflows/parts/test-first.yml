version: 1
description: One agent writes tests, ralph sees them fail, and another makes them pass. Put parts/baseline before it.

inputs:
  task: {description: "A Markdown file that says what to build, with data contracts", default: "${{ run.prompt_path }}"}
  preserves: {description: "Whether the task adds no behaviour, so that it needs only guards or no contract", default: false}
  title: {description: What the task is called when a person is asked, default: the task}
  turns: {description: "Turns for the builder, and for the test writer", default: 20}
  fallback: {description: The command that runs the tests if none is given or detected, default: ""}
  recheck: {description: "A topic that sends the work through the gates again, such as a review's `replied`", default: null}

outcomes:
  gates.passed: Each contract's test passes, and the proof holds. It is the payload.
  builder.exhausted: The builder's turns are used up.
  test_writer.exhausted: The test writer's turns are used up.

events:
  tests.written: {description: Each contract has a test. ralph now checks that all but the guards fail.}
  code.written: {description: The code is written. ralph now runs the tests and its proof.}
  test.disputed: {description: "A test is wrong. Say which, and what in the task or spec shows it."}

hats:
  red_then_green:
    steps:
      read_contracts:
        run:
          command: [ralph, tools, contracts, --validate, "${{ inputs.task }}",
                    '${{ inputs.preserves ? "--optional=" + inputs.task : nil }}']
          ok: contracts.read
          fail: red.refused
          exits: {3: contracts.none}

      test_writer:
        triggers: [red.refused, test.disputed, runner.wanted]
        publishes: [tests.written]
        max_activations: ${{ inputs.turns }}
        writes: ["**", "!.planning", "${{ inputs.task }}"]
        instructions: {file: builtin:prompts/test_writer.md}

      prove_red:
        triggers: [runner.named]
        run:
          command: [ralph, tools, test, red, --contracts, "${{ inputs.task }}",
                    --command, '${{ latest("runner.named") ?? latest("runner.given") ?? params.test_command }}',
                    --junit, "${{ params.junit }}", --fallback, "${{ inputs.fallback }}",
                    --named-only, "--preserves=${{ inputs.preserves }}"]
          ok: tests.red
          fail: red.refused
          exits: {3: runner.missing}

      builder:
        triggers: [contracts.none, gate.refused, proof.failed, proof.refused]
        publishes: [code.written, test.disputed]
        announce: {file: builtin:prompts/why.md}
        max_activations: ${{ inputs.turns }}
        writes: ["**", "!.planning"]
        instructions: {file: builtin:prompts/builder.md}
        extra_instructions:
          [{file: builtin:prompts/code.md}, {file: builtin:prompts/declare.md}, {file: builtin:prompts/checks.md}]

      test_gate:
        description: Sees the contracts' tests pass, as they are and as they were proved red
        triggers: ["${{ inputs.recheck }}"]
        run:
          command: [ralph, tools, test, green, --named-only, "--preserves=${{ inputs.preserves }}"]
          ok: tests.green
          fail: gate.refused

      proof:
        use: builtin:parts/prove
        with: {preserves: "${{ inputs.preserves }}"}
        topics: {this.passed: gates.passed}
        tune:
          proof_judge: {extra_instructions: "The task is `${{ inputs.task }}`."}

  name_runner:
    triggers: [runner.missing]
    ask:
      question: "The tests of ${{ inputs.title }} cannot be run: ${{ event.payload.summary }}"
      choices:
        runner.named: Run them with the command given as the answer's text
        runner.wanted: Have the test writer set up a runner that ralph can detect
      auto: runner.wanted

example:
  hats:
    work:
      triggers: [task.start]
      steps:
        tests: {use: builtin:parts/baseline}
        build: {use: builtin:parts/test-first}
        finish: {publish: LOOP_COMPLETE}
