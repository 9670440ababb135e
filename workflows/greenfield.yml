version: 1
name: greenfield
description: Plan a spec as tasks, then build and review them one at a time.

event_loop:
  starting_event: work.start

hats:
  planner:
    name: Planner
    description: Turns the spec into tasks that can be checked
    triggers: [work.start, phase.next, replan]
    publishes: [plan.ready]
    instructions: |
      Study the spec, the code and the notes. In the scratchpad, list the next
      two or three tasks, each with commands that will show it is done.
      Write no code. Then emit plan.ready.

  builder:
    name: Builder
    description: Builds and tests one task
    triggers: [plan.ready, work.resume]
    publishes: [build.done]
    instructions: |
      Mend the reviewer's findings if there are any, else build the first open
      task. Add tests, run the task's commands, and commit. Then emit build.done.

  reviewer:
    name: Reviewer
    description: Checks the task and chooses what comes next
    triggers: [build.done]
    publishes: [work.resume, replan, plan.ready, phase.next, LOOP_COMPLETE]
    instructions: |
      Run the task's commands yourself, and read the change. Write what you find
      under "## Reviewer Findings" in the scratchpad. Then emit one topic:
      - work.resume if the code is at fault
      - replan if the plan is
      - plan.ready if the task is good and more are open
      - phase.next if none is open but the spec asks for more
      - LOOP_COMPLETE if the whole spec is met
