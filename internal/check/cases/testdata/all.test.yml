anchors:
  - &twice_red [check@a: red, check@a: red]
defaults:
  payloads: {listed: [a, b]}
  replies: {judge: good}
cases:
  - name: items are served in order
    prompt_path: specs/x/spec.md
    expect:
      trace: [go, listed, one@a, one@b, worked@a, worked@b, checked@a, checked@b, all.done, good, LOOP_COMPLETE]
      shown: {lister: List specs/x., worker@b: Do b., check@a: check a}
  - name: steps force another order
    steps: [worker@b: worked, check@a: {exit: 1}]
    expect: {trace: [..., worked@b, worked@a, checked@a, checked@b, ...]}
  - name: installed backends
    installed: [codex]
    expect: {turns: 0, never: [lister]}
  - name: a grant on resume reopens the failed item
    steps: [*twice_red, /resume: {grant: {worker: 1}}]
    expect: {trace: [..., worker.exhausted@a, ..., all.done, ..., checked@a, all.done, ...]}
  - name: a spent budget
    steps: [*twice_red]
    expect: {exit: 1, detail: "item a failed: worker is needed again"}
  - name: a merge fails
    replies: {/merge@b: {fail: conflict in x}}
    expect: {ending: dead_end, detail: "item b failed: conflict in x"}
  - name: a worktree fails
    replies: {/worktree@a: fail}
    expect: {ending: dead_end, never: [worked@a]}
  - name: a gate fails
    replies: {/gates: fail}
    expect: {ending: failed, hat: finish}
  - name: trouble falls back
    steps: [lister: {trouble: {class: quota, retry: 60}}]
    expect: {shown: {lister: gemini}, turns: 4}
  - name: trouble is waited out
    steps: [judge: {trouble: {class: quota, retry: 3600, stated: true}}]
  - name: trouble that no wait mends
    replies: {judge: {trouble: auth}}
    expect: backend_unavailable
  - name: cost
    steps: [lister: {listed: , cost: 6}]
    expect: max_cost
  - name: time
    steps: [lister: {listed: , seconds: 601}]
    expect: max_runtime
  - name: late guidance gives the last agent another turn
    steps: [judge: good, /guidance: Look again.]
    expect: {shown: {judge: Look again.}, turns: 5}
  - name: an agent's own question
    steps: [judge: {human.interact: "Which?"}, judge: {human.response: This one.}]
    expect: {trace: [..., human.interact, human.response, good, ...]}
  - name: auto answers
    auto: true
    replies: {judge: {bad: not}}
    expect: {shown: {person: "Why not?"}}
  - name: an answer after exit 4
    steps: [judge: bad, /resume, person: good]
  - name: a wave
    replies: {judge: {wave: [look: x, look: y]}}
    expect: {turns: 6}
  - name: a topic that is not allowed
    steps: [judge: {emit: [LOOP_COMPLETE]}]
    expect: {shown: {judge: may not publish}}
  - name: an interrupt spends nothing
    steps: [lister: listed, /stop: interrupted, /resume]
    expect: {turns: 4}
  - name: one step
    step: true
    expect: {ending: step, turns: 1}
  - name: open tasks refuse completion
    replies: {finish: {open_tasks: [t1]}}
    expect: {ending: failed, detail: t1}
  - name: a stall
    replies: {judge: {look: , changed: false}}
    set: {event_loop.stall_limit: 1}
    expect: stalled
