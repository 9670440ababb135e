defaults:
  set: {backpressure.gates: [make lint]}

cases:
  - name: a gate's output goes to the hat that can mend it
    steps: [/gates: {fail: unused import}]
    expect:
      trace: [task.start, build.done, finish.failed, build.done, LOOP_COMPLETE]

  - name: attempts are bounded
    params: {max_finishes: 2}
    replies: {/gates: fail}
    expect: {ending: max_activations, hat: finish, turns: 3}
