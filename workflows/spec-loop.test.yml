anchors:
  task: &task {key: T1, id: T1, title: Add, text: It adds., file: s/tasks/T1.md, agent: "", depends_on: [], verify_runnable: false}
  plan: &plan {format: task-files, blocked: [], tasks: [*task]}
  four: &four {<<: *plan, tasks: [*task, {<<: *task, key: T2}, {<<: *task, key: T3}, {<<: *task, key: T4}]}
  faulty: &faulty {review.given: {status: needs_fix, summary: faulty, issues: [{severity: major, text: it overflows}]}}

defaults:
  payloads:
    spec.found: {name: s, dir: s, plan: s/tasks}
    tasks.chosen: *plan
    task.built: {summary: built}
    task.blocked: a key is needed
    check.passed: {summary: 3 passed}
    diff.ready: {files: [sum.go], file: s/_ralph_loop/review.diff}
    review.given: {status: passed, summary: good, issues: []}
    spec.synced: {learnings: [Use sh]}
    task.stuck: {summary: it is on a ref}
    task.marked: {done: 1}
  replies:
    implementer: task.built
    fixer: task.built

cases:
  - name: a task takes each step in turn
    expect:
      trace: [work.start, choose, tasks, begin, implementer, check, submit, diff, reviewer, report, accept,
              cleanup, cleaner, recheck, cleanup_keep, cleanup.kept, begin_sync, syncer, finish, commit, leave, task.done, whole, settle, LOOP_COMPLETE]
      shown: {commit: "Ralph iteration 1: T1 - Add", report: "review_status: PASSED", finish: Use sh}

  - name: work that changed no file is not cleaned
    payloads: {task.built: {summary: it was there, already_met: true}, diff.ready: {files: [], file: review.diff}}
    expect:
      trace: [..., accept, begin_sync, ...]
      never: [cleaner]

  - name: the options, and a task's own agent
    params: {commit: false, tests: false, from_task: "3"}
    installed: [codex]
    payloads: {tasks.chosen: {<<: *plan, tasks: [{<<: *task, agent: codex}]}}
    expect:
      never: [commit]
      shown: {implementer: codex, check: --no-tests=true}

  - name: a pass with a major issue is no pass
    steps:
      - reviewer: {review.given: {status: passed, summary: but, issues: [{severity: major, text: it overflows}]}}
    expect:
      trace: [..., review.written, review.rejected, attempt.failed, fixer, ..., review.passed, ...]
      shown: {fixer: it overflows, report: "review_status: FAILED"}

  - name: the breaker trips at three, and a resume reopens the task
    payloads: {tasks.chosen: {<<: *plan, tasks: [*task, {<<: *task, key: T2, depends_on: [T1]}, {<<: *task, key: T3}]}}
    steps:
      - reviewer: [*faulty, *faulty, *faulty]
      - settle: {exit: 1}
      - /resume
    expect:
      trace: [..., retry.exhausted@T1, mark_escalated, escalated, task.escalated@T1, task.start@T3, ..., work.resume, ..., task.done@T2, ...]
      shown: {choose: escalated, escalate: it failed 3 times}

  - name: a failed check, an empty diff and a refused commit count too
    steps:
      - check: {exit: 1, output: {summary: TestAdd fails}}
      - diff: {exit: 1, output: the diff is empty}
      - commit: {exit: 1, output: a hook failed}
      - settle: {exit: 1, output: {summary: T1 is left}}
    expect: {exit: 1, detail: T1 is left, never: [task.done]}

  - name: a task is escalated with its reason even if its status cannot be written
    params: {max_attempts: 1}
    steps:
      - submit: {exit: 1, output: the plan is read-only}
      - escalate: {output: {summary: it is on a ref}}
      - mark_escalated: {exit: 1}
      - settle: {exit: 1}
    expect:
      exit: 1
      trace: [..., mark_escalated.failed, task.escalated, ...]
      shown: {escalate: the plan is read-only, mark_escalated: it is on a ref, settle: it is on a ref}

  - name: a fault of the design, or a blocker, is escalated at once
    payloads: {tasks.chosen: *four}
    steps:
      - reviewer@T1: {review.given: {status: escalate, summary: it cannot be met, issues: []}}
      - implementer@T2: task.blocked
      - reviewer@T3: *faulty
      - fixer@T3: task.blocked
      - settle: {exit: 1}
    expect:
      exit: 1
      trace: [..., task.escalated@T1, ..., task.escalated@T2, ..., task.escalated@T3, ..., task.done@T4, ...]
      never: [fixer@T1]

  - name: an agent that fails, or a reviewer who says nothing, passes nothing
    payloads: {tasks.chosen: *four}
    steps:
      - implementer@T1: {fail: crashed, times: 3}
      - reviewer@T2: {times: 3}
      - reviewer@T3: *faulty
      - fixer@T3: {fail: crashed, times: 3}
      - recheck@T4: {exit: 1}
      - undo@T4: {exit: 1}
      - settle: {exit: 1}
    expect: {exit: 1, never: [task.done]}

  - name: nor does bookkeeping that fails
    payloads: {tasks.chosen: *four}
    steps:
      - begin@T1: {exit: 1}
      - report@T2: {exit: 1}
      - accept@T3: {exit: 1}
      - reviewer@T4: *faulty
      - retry@T4: {exit: 1}
      - settle: {exit: 1}
      - /resume
      - begin_sync@T1: {exit: 1}
      - finish@T2: {exit: 1}
      - implementer@T3: task.blocked
      - escalate@T3: {exit: 1}
      - settle: {exit: 1}
    expect: {exit: 1, never: [task.done]}

  - name: a cleanup or a sync that fails does not cost the task
    payloads: {tasks.chosen: *four}
    steps:
      - recheck@T1: {exit: 1}
      - cleaner@T2: {fail: crashed, times: 3}
      - syncer@T3: {fail: crashed, times: 3}
    expect:
      never: [task.escalated]
      shown: {finish: the spec was not synced}

  - name: one step a call
    step: true
    steps:
      - /resume: {step: true}
    expect: {ending: step, hat: begin}

  - name: a task's changed tests need approval, and what is refused goes back
    params: {max_attempts: 4}
    steps:
      - check: &declared {exit: 4, output: {test_changes: []}}
      - check_judge: check.approved
      - check: *declared
      - check_judge: {fail: crashed, times: 3}
      - check_owner: check.allowed
      - check: &asked {exit: 5, output: {test_changes: []}}
      - check_owner: check.refused
      - check: *declared
      - check_judge: check.refused
      - check: {exit: 1}
    expect: {trace: [..., check.refused, ..., task.built, ..., check.failed, ..., task.built, ...]}

  - name: in the proof of the whole, a refusal stops the run
    steps:
      - whole: *declared
      - whole_judge: whole.approved
      - whole: *declared
      - whole_judge: {fail: crashed, times: 3}
      - whole_owner: whole.allowed
      - whole: *asked
      - whole_owner: whole.refused
      - objection: {exit: 1}
      - /resume
      - whole: *declared
      - whole_judge: {whole.refused: It hides a bug}
      - objection: {exit: 1}
    expect: {exit: 1, shown: {objection: It hides a bug}}

  - name: tidying whose changes to tests are refused is undone
    payloads: {tasks.chosen: *four}
    steps:
      - recheck: *declared
      - cleanup_check_judge: cleanup_check.approved
      - recheck: *declared
      - cleanup_check_judge: {fail: crashed, times: 3}
      - cleanup_check_owner: cleanup_check.allowed
      - recheck: *asked
      - cleanup_check_owner: cleanup_check.refused
      - recheck: *declared
      - cleanup_check_judge: cleanup_check.refused
    expect: {trace: [..., cleanup_check.refused, cleanup.undone, ...]}

  - name: so is tidying that loses a test
    steps: [recheck: {output: {vanished: [TestAdd]}}]
    expect: {trace: [..., cleanup_check.passed, cleanup.undone, ...]}
