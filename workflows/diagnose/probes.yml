version: 1
description: Gives each ranked cause a test. A cause counts only if ralph sees its test run and fail by its own check.

outcomes:
  tests.confirming: The payload names the tests that confirm a cause.
  context.given: None was confirmed, and a person has said more about the problem.

events:
  probe.written:
    description: The test is written. ralph now runs it.
    schema:
      type: object
      required: [test]
      properties:
        test: {type: string, pattern: "^[^-]", description: the name of the test}
  probe.impossible: {description: No test can show this cause. Say why.}

hats:
  all_causes:
    steps:
      hypotheses:
        for_each:
          items: take(latest("causes.ranked").hypotheses, params.max_hypotheses)
          key: '"H" + string(index + 1)'
          start: cause.start
          ok: [cause.confirmed, cause.found, cause.eliminated, cause.untested]
          abort: [cause.found]
          done: causes.tested
      verdicts:
        run:
          command: ralph tools write .planning/diagnosis/verdicts.md
          stdin: |
            # Verdicts

            ${{ let words = {"cause.confirmed": "CONFIRMED", "cause.found": "CONFIRMED", "cause.eliminated": "ELIMINATED"};
                event.payload.results
                | map("- " + .key + " " + (words[.topic] ?? "UNTESTED") + ": " + .item.cause) | join("\n") }}
          ok: verdicts.written
      gather_tests:
        publish:
          topic: tests.confirming
          payload: |-
            ${{ latest("causes.tested").results
                | filter(.topic in ["cause.confirmed", "cause.found"]) | map(.payload.evidence[0].tests[0]) }}

  one_cause:
    triggers: [cause.start, probe.refused]
    steps:
      prober:
        publishes: [probe.written, probe.impossible]
        max_activations: 3
        writes: ["**", "!.planning"]
        instructions: {file: builtin:diagnose/prober.md}
      probe:
        run:
          command: [ralph, tools, test, red, --strong, "${{ event.payload.test }}",
                    --command, '${{ latest("runner.given") ?? params.test_command }}', --junit, "${{ params.junit }}"]
          ok: probe.red
          fail: probe.refused
          exits: {4: probe.green}

  # With a person at hand, the first confirmation is enough. Without, all are tested.
  confirm_and_go_on: {triggers: [probe.red], when: run.auto, announce: CONFIRMED, publish: cause.confirmed}
  confirm_and_stop: {triggers: [probe.red], announce: CONFIRMED, publish: cause.found}

  eliminate:
    triggers: [probe.green]
    announce: ELIMINATED
    run: {command: &discard ralph tools set-aside --keep .planning, ok: cause.eliminated}

  leave_untested:
    triggers: [probe.impossible, prober.exhausted, prober.failed]
    announce: UNTESTED
    run: {command: *discard, ok: cause.untested}

  no_cause:
    triggers: [tests.confirming]
    when: len(event.payload) == 0 && run.auto
    run:
      command: [ralph, tools, stop,
                "No cause was confirmed; see .planning/diagnosis/verdicts.md. To say more, continue with --auto=false."]

  ask_context:
    triggers: [tests.confirming]
    when: len(event.payload) == 0 && !run.auto
    ask:
      question: No cause was confirmed; see .planning/diagnosis/verdicts.md. What else can you tell about the problem?
      choices:
        context.given: {description: Investigate again with the answer's text}
