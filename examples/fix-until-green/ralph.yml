version: 1
description: An agent works until the project's own tests pass.

cli: {backend: script, script: agent.yml}

params:
  tries: {default: 3, description: Turns of the fixer before a person is asked}

event_loop:
  starting_event: work.start
  prompt: Make test.sh pass.

hats:
  tests:
    triggers: [work.start, fix.done]
    run: {command: sh test.sh, ok: LOOP_COMPLETE, fail: tests.red}

  fixer:
    triggers: [tests.red, fix.retry]
    publishes: [fix.done]
    max_activations: ${{ params.tries }}
    instructions: The event holds the failing output. Mend slug.sh, then emit fix.done.

  stuck:
    triggers: [fixer.exhausted]
    ask:
      question: The tests still fail after ${{ params.tries }} tries. Go on?
      choices:
        fix.retry: {description: Try twice more, grant: {fixer: 2}}
        fix.abandoned: Stop here
      auto: fix.abandoned

  abandon:
    triggers: [fix.abandoned]
    run: {command: [ralph, tools, stop, The tests still fail.]}
