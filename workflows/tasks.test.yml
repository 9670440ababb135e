anchors:
  task: &task
    {key: "1", id: "1", title: Add, text: It adds., phase: One, depends_on: [], parallel: false, checkpoint: false,
     verify: make test, verify_runnable: true, commit: "feat: add", no_commit: false}
  parallel: &parallel {<<: *task, parallel: true}
  new: &new {name: sums, dir: specs/sums, plan: specs/sums/tasks.md, progress: specs/sums/.progress.md, has_plan: false, files: []}

defaults:
  payloads:
    spec.found: {<<: *new, has_plan: true}
    tasks.ready: {tasks: [*task]}
    task.built: {summary: built, learnings: [Use sh]}
    task.blocked: a key is needed
    verify.failed: {summary: "`make test` exited 2"}
    qa.rejected: it is a stub
  replies:
    executor: task.built

cases:
  - name: an existing plan is run at once
    expect:
      trace: [work.start, branch, list, ready, commit_spec_progress, commit_spec, accept, tasks,
              executor, verify, tick, finish_progress, finish, hand_over, task.done,
              tick_parents, wrap_up_progress, wrap_up, settle, regression, LOOP_COMPLETE]
      shown: {branch: feat/sums, verify: make test, finish: "feat: add", wrap_up_progress: Use sh}

  - name: each document waits for approval
    payloads: {spec.found: *new}
    steps:
      - approve: [{document.revise: Say more}, document.approved]
      - inspect: {exit: 1}
      - approve: [document.revise, document.approved]
      - inspect: {exit: 1}
      - approve: [document.revise, document.approved]
      - inspect: {exit: 1}
      - approve: [document.revise, document.approved]
    expect:
      trace: [..., researcher, ..., product_manager, ..., architect, ..., planner, ..., spec.ready, ...]
      turns: 12

  - name: a plan that cannot be run goes back to its planner before anybody is asked
    auto: true
    payloads: {spec.found: {<<: *new, files: [design.md]}}
    steps:
      - inspect_plan: {exit: 1, output: 1.1 needs a Verify field}
    expect:
      trace: [..., planner, inspect, inspect_plan, planner, inspect, inspect_plan, approve, ...]
      shown: {inspect: specs/sums/tasks.md, planner: 1.1 needs a Verify field}

  - name: no task starts before the answer
    payloads: {spec.found: {<<: *new, files: [requirements.md]}}
    expect:
      ending: waiting
      never: [researcher, product_manager, executor]
      shown: {approve: specs/sums/design.md}

  - name: a resume goes back to the document in hand
    auto: true
    payloads: {spec.found: *new}
    steps:
      - inspect: {exit: 1}
      - planner: {fail: crashed, times: 3}
      - /resume
    expect:
      trace: [..., work.resume, planner, inspect, ...]

  - name: quick asks nobody, but its plan is inspected
    params: {quick: true, tests: false, branch: false}
    payloads: {spec.found: *new}
    steps:
      - inspect: {exit: 1}
      - synthesizer: {fail: crashed, times: 3}
      - /resume
    expect:
      trace: [..., document.faulty, synthesizer.failed, work.resume, document.written, inspect_plan, document.sound, spec.ready, ...]
      never: [approve]

  - name: a spec that was not found is looked for again
    steps:
      - find: {exit: 1}
      - /resume

  - name: a manual step, a failed Verify and a refused commit each bring a retry
    steps:
      - executor: {task.built: {summary: nearly, manual: [click it]}}
      - verify: {exit: 1}
      - finish: {exit: 1, output: a hook failed}
    expect: {turns: 4}

  - name: so does a box or a progress line that cannot be written
    steps:
      - tick: {exit: 1}
      - finish_progress: {exit: 1}
    expect: {turns: 3}

  - name: after five retries a task is set aside, its siblings are merged, and a resume tries it again
    payloads:
      tasks.ready: {tasks: [*parallel, {<<: *parallel, key: "2"}, {<<: *task, key: "3", checkpoint: true}, {<<: *task, key: "4"}]}
    steps:
      - verify@1: {exit: 1, output: {summary: red}, times: 6}
      - settle: {exit: 1}
      - /resume
      - qa: qa.passed
    expect:
      trace: [..., task.done@2, ..., executor.exhausted@1, task.stuck@1, task.start@4, ..., work.resume, ..., task.done@3, ...]
      shown: {set_aside: "it failed 6 times, lastly with: red"}

  - name: a checkpoint starts at its check, and a task with no command goes to QA
    payloads:
      tasks.ready: {tasks: [{<<: *task, checkpoint: true, commit: "", no_commit: true}, {<<: *task, key: "2", verify_runnable: false}]}
    steps:
      - qa@1: qa.passed
      - qa@2: qa.rejected
      - qa@2: qa.passed
    expect:
      never: [executor@1]
      shown: {finish: "chore(sums): complete task 1"}

  - name: a blocker, a failing executor, silent QA and a conflict are all left
    payloads:
      tasks.ready: {tasks: [*task, {<<: *task, key: "2"}, {<<: *task, key: "3", verify_runnable: false}, {<<: *parallel, key: "4"}]}
    steps:
      - executor@1: task.blocked
      - executor@2: {fail: crashed, times: 3}
      - qa@3: {times: 3}
      - /merge: {fail: it conflicts}
      - tick_parents: {exit: 1}
      - settle: {exit: 1, output: {summary: 4 tasks left}}
    expect: {exit: 1, detail: 4 tasks left, shown: {settle: it conflicts}}

  - name: no task starts on a tree that could not be put back
    payloads: {tasks.ready: {tasks: [*task, {<<: *task, key: "2"}]}}
    steps:
      - executor: task.blocked
      - set_aside: {exit: 1}
      - settle: {exit: 1}
    expect: {exit: 1, never: [task.start@2]}

  - name: the checks run once, at the end
    params: {checks: [make lint]}
    expect:
      shown: {regression: [make lint, --no-tests=false]}

  - name: a lost test keeps the run from completing
    steps:
      - regression: {exit: 1, output: {summary: TestAdd fails}}
    expect: {exit: 1, detail: TestAdd fails}

  - name: a task's changed tests need approval, and what is refused goes back
    steps:
      - verify: &declared {exit: 4, output: {test_changes: []}}
      - verify_judge: verify.approved
      - verify: *declared
      - verify_judge: {fail: crashed, times: 3}
      - verify_owner: verify.allowed
      - verify: &asked {exit: 5, output: {test_changes: []}}
      - verify_owner: verify.refused
      - verify: *declared
      - verify_judge: verify.refused
      - verify: {exit: 1}
    expect: {trace: [..., verify.refused, ..., task.built, ..., verify.failed, ..., task.built, ...]}

  - name: in the proof of the whole, a refusal stops the run
    steps:
      - regression: *declared
      - regression_judge: regression.approved
      - regression: *declared
      - regression_judge: {fail: crashed, times: 3}
      - regression_owner: regression.allowed
      - regression: *asked
      - regression_owner: regression.refused
      - objection: {exit: 1}
      - /resume
      - regression: *declared
      - regression_judge: {regression.refused: It hides a bug}
      - objection: {exit: 1}
    expect: {exit: 1, shown: {objection: It hides a bug}}
