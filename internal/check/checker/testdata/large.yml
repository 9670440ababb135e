# Nested scopes, guards on payloads and on times(), large budgets with grants,
# and a command that only stops the run: all of it sound.
version: 1
params:
  tries: {default: 20}
  rounds: {default: 5}
  critic: {default: false}
event_loop: {starting_event: start, max_iterations: 500}
events:
  triaged:
    schema: {type: object, required: [verdict], properties: {verdict: {enum: [revise, accept]}}}
hats:
  probe: {triggers: [start], run: {command: probe, ok: probed, fail: no.repo}}
  consent: {triggers: [no.repo], ask: {question: "Init?", choices: [init, declined], auto: declined}}
  init: {triggers: [init], run: {command: git init, ok: probed}}
  refuse: {triggers: [declined, gave.up], run: {command: exit 1}}
  skip_interview: {triggers: [probed], when: run.auto, publish: briefed}
  interviewer: {triggers: [probed, answered], publishes: [question, briefed], max_activations: 10, instructions: x}
  person: {triggers: [question], ask: {question: "Well?", choices: [answered]}}
  enough: {triggers: [interviewer.exhausted], publish: briefed}
  planner: {triggers: [briefed, revise], publishes: [planned], instructions: x}
  lint: {triggers: [planned], run: {command: lint, ok: plan.sound, fail: revise}}
  panel:
    triggers: [plan.sound]
    for_each: {items: [a, b, c], concurrency: 3, start: opinion.start, ok: [opinion], failed: [absent], done: panel.done}
  missing: {triggers: [opinion.start], when: "key not in installed", publish: absent}
  panelist: {triggers: [opinion.start], publishes: [opinion], instructions: "${{ item }}"}
  fallback: {triggers: [panel.done], when: len(event.payload.ok) == 0, publishes: [heard], instructions: x}
  quorum: {triggers: [panel.done], when: len(event.payload.ok) > 0, publish: heard}
  triage: {triggers: [heard], publishes: [triaged], instructions: x}
  again: {triggers: [triaged], when: "event.payload.verdict == 'revise' && times('triaged') < 3", publish: revise}
  settle: {triggers: [triaged], when: "event.payload.verdict == 'accept' || times('triaged') >= 3", publish: accepted}
  critic: {triggers: [accepted], when: params.critic, publishes: [approved], instructions: x}
  no_critic: {triggers: [accepted], publish: approved}
  units:
    triggers: [approved]
    for_each: {items: "latest('planned').units", start: unit.start, ok: [unit.ok], failed: [unit.bad], done: units.done}
  splitter: {triggers: [unit.start, split.bad], publishes: [split], max_activations: 5, instructions: x}
  index: {triggers: [split], run: {command: index, ok: indexed, fail: split.bad}}
  sections:
    triggers: [indexed]
    for_each: {items: event.payload.sections, key: item.id, start: section.start, ok: [committed], failed: [skipped], done: sections.done}
  tester: {triggers: [section.start, not.red, test.wrong], publishes: [tests.written], max_activations: 10, instructions: x}
  red: {triggers: [tests.written], run: {command: red, ok: is.red, fail: not.red}}
  builder: {triggers: [is.red, not.green, retry], publishes: [built, test.wrong], max_activations: "${{ params.tries }}", instructions: x}
  green: {triggers: [built, fixed], run: {command: green, ok: is.green, fail: not.green, exits: {3: test.wrong}}}
  stubs: {triggers: [is.green], run: {command: stubs, ok: no.stubs, fail: not.green}}
  contracts: {triggers: [no.stubs], run: {command: contracts, ok: gated, fail: not.green}}
  stuck:
    triggers: [builder.exhausted]
    max_activations: 2
    ask: {question: "More?", choices: {retry: {grant: {builder: 10}}, skipped: {}}, auto: retry}
  give_up: {triggers: [stuck.exhausted, tester.exhausted], publish: skipped}
  reviewer: {triggers: [gated], publishes: [reviewed], instructions: x}
  fixer: {triggers: [reviewed], when: "any(event.payload.findings, .grave) && times('reviewed') <= 3", publishes: [fixed], instructions: x}
  commit: {triggers: [reviewed], run: {command: commit, ok: committed}}
  unit_ok: {triggers: [sections.done], when: len(event.payload.failed) == 0, publish: unit.ok}
  unit_bad: {triggers: [sections.done], when: len(event.payload.failed) != 0, publish: unit.bad}
  halt: {triggers: [units.done], when: len(event.payload.failed) > 0, publish: gave.up}
  final:
    triggers: [units.done, mended]
    for_each: {items: [a, b], start: look.start, ok: [looked], done: final.done}
  looker: {triggers: [look.start], publishes: [looked], instructions: x}
  collect: {triggers: [final.done], run: {command: collect, ok: collected}}
  clean: {triggers: [collected], when: event.payload.clean, publish: wrap.up}
  capped: {triggers: [collected], when: "times('collected') >= params.rounds", publish: wrap.up}
  mender: {triggers: [collected], when: "!event.payload.clean", publishes: [mend.done], instructions: x}
  suite: {triggers: [mend.done, repaired], run: {command: test, ok: mended, fail: broken}}
  repairer: {triggers: [broken], publishes: [repaired], max_activations: 20, instructions: x}
  summary: {triggers: [wrap.up], publishes: [summed], instructions: x}
  finish: {triggers: [summed], run: {command: commits, ok: LOOP_COMPLETE}}
