cases:
  - name: one task, accepted at once
    steps:
      - reviewer: LOOP_COMPLETE
    expect:
      trace: [work.start, plan.ready, build.done, LOOP_COMPLETE]
      turns: 3

  - name: the reviewer sends the work on each way
    replies:
      reviewer: [work.resume, replan, plan.ready, phase.next, LOOP_COMPLETE]
    expect:
      trace: [..., work.resume, build.done, replan, plan.ready, ..., phase.next, plan.ready, ..., LOOP_COMPLETE]

  - name: a silent reviewer approves nothing
    replies:
      reviewer: {}
    expect: {ending: consecutive_failures, hat: reviewer}
