cases:
  - name: the range and the options reach the helper
    params: {from_task: "2", to_task: "5", optional: true}
    payloads: {plan.opened: {tasks: [{key: "2"}]}}
    expect:
      trace: [task.start, plan.opened, LOOP_COMPLETE]
      shown: {plan: [--from=2, --to=5, --optional=true, blocked, tasks.md]}

  - name: a plan that cannot be read stops the run
    steps:
      - plan: {exit: 1, output: tasks.md is an empty plan}
    expect: {exit: 1, detail: tasks.md is an empty plan}
