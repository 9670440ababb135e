anchors:
  story: &story {key: US-1, id: US-1, title: Add, text: "US-1: Add", commit: "", depends_on: [], verify: make test, verify_runnable: true}
  plan: &plan {summary: open, branch: ralph/sums, security_relevant: false, acceptance: [], tasks: [*story]}
  three: &three
    <<: *plan
    tasks: [*story, {<<: *story, key: US-2, id: US-2, depends_on: [US-1]}, {<<: *story, key: US-3, id: US-3}]

defaults:
  payloads:
    prd.found: {path: prd.json, dir: .}
    prd.missing: {path: draft/prd.json, dir: draft}
    prd.accepted: *plan
    attempt.begun: {n: 0, dir: run/iteration-0, summary: iteration 0}
    story.built: {summary: built}
    story.blocked: a key is needed
    diff.ready: {files: [sum.go], file: run/iteration-0/diff.patch}
    check.passed: {summary: 3 passed}
    check.failed: {summary: TestAdd fails}
    review.given: {verdict: APPROVED, summary: good}
    review.rejected: {summary: not approved, history: F1 overflow}
    tidy_check.passed: {summary: 3 passed}
    tidy.undone: {summary: undone}
    story.stuck: {summary: it is on a ref}
  replies:
    executor: story.built

cases:
  - name: a story is built, checked, reviewed and tidied, and then the whole is reviewed
    expect:
      trace: [..., executor@US-1, save_reply, diff, check, reviewers, critic, ..., deslop, recheck, ..., story.passed@US-1, ..., critic@final, ..., LOOP_COMPLETE]
      never: [security, executor@final]
      shown: {check: make test, check@final: --whole=true, diff: iteration-0/diff.patch, critic: iteration-0/diff.patch}
      turns: 4

  - name: a draft goes back until it is sound
    steps:
      - find: prd.missing
      - validate: {exit: 1, output: it has no stories}
    expect:
      trace: [work.start, prd.missing, prd.drafted, validate.failed, prd.drafted, prd.found, ...]

  - name: a resume does not take an unchecked draft
    steps:
      - find: prd.missing
      - analyst: {fail: crashed, times: 3}
      - /resume
    expect:
      trace: [..., work.resume, prd.drafted, prd.found, ...]

  - name: the options
    params: {deslop: false, tests: false, commit: true, critic: codex}
    installed: [codex]
    expect:
      never: [deslop]
      shown: {check: --no-tests=true, critic: codex, branch: ralph/sums, commit: "feat: US-1 - Add"}

  - name: a security reviewer sits beside the critic
    payloads: {prd.accepted: {<<: *plan, security_relevant: true}}
    steps:
      - verdict: review.rejected
    expect:
      trace: [..., security, ..., review.rejected, ..., executor, ..., security, ..., review.approved, ...]
      shown: {executor: F1 overflow, security: F1 overflow}

  - name: a reviewer who fails is heard as such
    payloads: {prd.accepted: {<<: *plan, security_relevant: true}}
    steps:
      - critic: {fail: crashed, times: 3}
      - security: {fail: crashed, times: 3}
      - verdict: {fail: nobody answered}
    expect:
      trace: [..., reviews.done, verdict.failed, attempt.failed, ..., executor, ...]

  - name: three failures set a story aside, the independent one goes on, and a resume tries the rest
    payloads: {prd.accepted: *three}
    steps:
      - diff: {exit: 1, output: the diff is empty}
      - check: {exit: 1}
      - pass: {exit: 1, output: a hook failed}
      - settle: {exit: 1, output: {summary: 2 tasks left}}
      - /resume
    expect:
      trace: [..., begin.exhausted@US-1, story.stuck@US-1, story.start@US-3, ..., settle.failed, work.resume, ..., story.passed@US-2, ...]
      shown: {set_aside: "it failed 3 times, lastly with: a hook failed"}

  - name: bookkeeping that fails, or a refused commit, costs an attempt
    params: {commit: true, max_attempts: 7}
    steps:
      - save_reply: {exit: 1}
      - save_tidying: {exit: 1}
      - save_recheck: {exit: 1}
      - log_tidying: {exit: 1}
      - log_pass: {exit: 1}
      - commit: {exit: 1, output: a hook failed}
      - log_complete: {exit: 1}
    expect:
      trace: [..., commit.failed, log, begin, executor, ..., story.passed@US-1, ..., log_complete.failed, log, ...]
      shown: {executor: a hook failed, log: [REJECTED, "US-1: a hook failed"]}

  - name: tidying that breaks or fails is undone
    payloads: {prd.accepted: *three}
    steps:
      - recheck: {exit: 1}
      - deslop: {fail: crashed, times: 3}
    expect:
      trace: [..., tidy.undone, save_tidying, save_recheck, log_tidying, pass, log_pass, passed, story.passed@US-1,
              ..., tidy.undone, save_tidying, save_recheck, log_tidying, pass, log_pass, passed, story.passed@US-2, ...]

  - name: a blocked story is set aside at once
    steps:
      - executor: story.blocked
      - settle: {exit: 1, output: {summary: US-1 is left}}
    expect: {exit: 1, detail: US-1 is left, turns: 1}

  - name: so is one whose executor or bookkeeping fails
    payloads: {prd.accepted: {<<: *plan, tasks: [*story, {<<: *story, key: B}, {<<: *story, key: C}, {<<: *story, key: D}]}}
    steps:
      - executor@US-1: {fail: crashed, times: 3}
      - begin@B: {exit: 1}
      - check@C: {exit: 1}
      - log@C: {exit: 1}
      - recheck@D: {exit: 1}
      - undo@D: {exit: 1}
      - settle: {exit: 1}
    expect:
      exit: 1
      never: [story.passed]

  - name: no story starts on a tree that could not be put back
    payloads: {prd.accepted: *three}
    steps:
      - executor: story.blocked
      - set_aside: {exit: 1}
      - settle: {exit: 1}
    expect: {exit: 1, never: [story.start@US-3]}

  - name: the final review can hold the run back
    replies:
      verdict@final: review.rejected
      objection: {exit: 1, output: the final review is left}
    expect:
      exit: 1
      trace: [..., executor@final, ..., story.stuck@final, final.done, objection.failed]
      shown: {objection: "the final review is left: it is on a ref"}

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
    expect: {trace: [..., check.refused, ..., story.built, ..., check.failed, ..., story.built, ...]}

  - name: tidying whose changes to tests are refused is undone
    payloads: {prd.accepted: *three}
    steps:
      - recheck: *declared
      - tidy_check_judge: tidy_check.approved
      - recheck: *declared
      - tidy_check_judge: {fail: crashed, times: 3}
      - tidy_check_owner: tidy_check.allowed
      - recheck: *asked
      - tidy_check_owner: tidy_check.refused
      - recheck: *declared
      - tidy_check_judge: tidy_check.refused
    expect: {trace: [..., tidy_check.refused, tidy.undone, ...]}

  - name: so is tidying that loses a test
    steps: [recheck: {output: {vanished: [TestAdd]}}]
    expect: {trace: [..., tidy_check.passed, tidy.undone, ...]}
