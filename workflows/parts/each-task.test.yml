defaults:
  payloads:
    read.opened: {tasks: [{key: A, depends_on: []}, {key: B, depends_on: [A]}, {key: C, depends_on: []}]}
    task.built: {summary: built}
    check.failed: {summary: TestAdd fails}
  replies:
    builder: task.built

cases:
  - name: a failed attempt goes back to the builder
    steps:
      - check: check.failed
    expect:
      trace: [..., check.failed@A, task.faulted@A, task.built@A, task.passed@A, ..., task.passed@C, task.done, LOOP_COMPLETE]

  - name: a task that uses up its attempts holds back only those that depend on it
    steps:
      - check: [check.failed, check.failed]
      - settle: {exit: 1}
    expect:
      exit: 1
      trace: [..., builder.exhausted@A, task.stuck@A, task.start@C, ..., task.passed@C, ...]
      never: [task.start@B]
      shown: {task_aside: "it failed 2 times, lastly with: TestAdd fails"}

  - name: a blocker or a failing agent sets a task aside at once
    steps:
      - builder@A: {task.blocked: a key is needed}
      - builder@C: {fail: crashed, times: 5}
      - settle: {exit: 1}
    expect: {exit: 1, never: [task.passed], shown: {task_aside: ["task.blocked: a key is needed", builder.failed]}}

  - name: no task starts on a tree that could not be put back
    steps:
      - builder: {task.blocked: a key is needed}
      - task_aside: {exit: 1}
      - settle: {exit: 1}
    expect: {exit: 1, never: [task.start@C]}

  - name: a finished plan has nothing to run
    payloads: {read.opened: {tasks: []}}
    expect: {turns: 0}
