version: 1
description: Judges an attempt by its Verify command and the proof, and by QA at a checkpoint or where there is no command.

outcomes:
  qa.passed: QA saw that the task is done.
  verify.passed: The Verify command and the proof passed, and the task is no checkpoint.
  task.unfinished: The executor left steps for a person.
  verify.failed: One of them failed.
  verify.refused: A change to the tests was not approved.
  qa.rejected: QA found a fault.
  qa.failed: QA gave no answer.

params:
  verify_timeout: {default: 10m, description: How long a Verify command may take}

events:
  qa.passed:
    description: You saw for yourself that all of it holds. Say how.
  qa.rejected:
    description: Something does not hold, or cannot be shown to. Say what, and where.

hats:
  manual_steps:
    description: Refuses a task that leaves steps for a person
    when: len(event.payload.manual ?? []) > 0
    publish:
      topic: task.unfinished
      payload: 'it leaves steps for a person: ${{ join(event.payload.manual, "; ") }}'

  verify:
    use: builtin:parts/prove
    # A checkpoint begins here.
    triggers: [task.built, task.start]
    with:
      preserves: ${{ item.preserves == true || item.checkpoint }}
      timeout: ${{ params.verify_timeout }}
      checks: ${{ item.checks ?? [] }}
      exclude: ['${{ latest("spec.found").plan }}', '${{ latest("spec.found").progress }}']

  qa:
    name: QA engineer
    description: Judges a checkpoint, or a task that has no command of its own
    triggers: [verify.passed]
    when: item.checkpoint || !item.verify_runnable || item.verify_shared == true
    publishes: [qa.passed, qa.rejected]
    writes: []
    instructions: [{file: builtin:tasks/qa.md}, {file: builtin:prompts/survivors.md}, {file: builtin:tasks/task.md}]
