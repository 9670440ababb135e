version: 1
description: One agent lists the work, and each item gets a scope of its own.

cli: {backend: script, script: agent.yml}

event_loop:
  starting_event: work.start
  prompt: Translate text/en.txt into French, German and Spanish.

events:
  languages.listed:
    schema: {type: array, minItems: 1, items: {type: string, pattern: "^[a-z]{2}$"}}

hats:
  planner:
    triggers: [work.start]
    publishes: [languages.listed]
    instructions: Emit languages.listed with a JSON list of the two-letter codes that the objective asks for.

  languages:
    triggers: [languages.listed]
    for_each:
      items: event.payload
      concurrency: 3
      start: language.start
      ok: [language.done]
      failed: [translator.exhausted]
      done: languages.done

  translator:
    triggers: [language.start, text.wrong]
    publishes: [text.written]
    max_activations: 2
    instructions: Translate text/en.txt into text/${{ item }}.txt, and keep the placeholder {name}.

  placeholder:
    triggers: [text.written]
    run:
      command: [grep, -F, "{name}", "text/${{ item }}.txt"]
      ok: language.done
      fail: text.wrong

  finish:
    triggers: [languages.done]
    when: len(event.payload.failed) == 0
    publish: LOOP_COMPLETE

  report:
    triggers: [languages.done]
    run:
      command: [ralph, tools, stop, "Not translated:", "${{ event.payload.failed }}"]
