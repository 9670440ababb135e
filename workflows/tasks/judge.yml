version: 1
description: Judges an attempt at a task by its Verify command, and by QA at a checkpoint or where there is no command.

outcomes:
  qa.passed: QA saw that the task is done.
  verify.passed: The Verify command passed, and the task is no checkpoint.
  task.unfinished: The executor left steps for a person.
  verify.failed: The Verify command failed.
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
    description: Runs the task's Verify command, as it was when the plan was accepted
    # A checkpoint begins here.
    triggers: [task.built, task.start]
    run:
      command:
        [ralph, tools, verify, "--timeout=${{ params.verify_timeout }}", --, "${{ item.verify_runnable ? item.verify : nil }}"]
      ok: verify.passed
      exits: {3: verify.absent}

  qa:
    name: QA engineer
    description: Judges a checkpoint, or a task that has no command to run
    triggers: [verify.passed, verify.absent]
    when: item.checkpoint || event.topic == "verify.absent"
    publishes: [qa.passed, qa.rejected]
    writes: []
    instructions: {file: builtin:tasks/qa.md}
