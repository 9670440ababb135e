# Every key, each with a value that is not its default.
version: 1
name: n
description: d
params:
  p: {default: 1, description: d}
  q: {default: pi, choices: [pi], names: backends}
event_loop:
  prompt: text
  starting_event: start
  resume_event: again
  reopen_with: builtin:revise
  completion_promise: end
  cancellation_promise: quit
  required_events: [a]
  enforce_hat_scope: false
  max_iterations: 1
  max_runtime_seconds: 1.5
  max_cost_usd: 1.5
  max_consecutive_failures: 1
  stall_limit: 1
  refusal_limit: 4
  cooldown_delay_seconds: 1
  idle_timeout_secs: 1
  provider_patience_secs: 1
  extra_usage: false
  provider_backoff_secs: 1
cli:
  backend: claude
  model: m
  args: [a]
  command: c
  prompt_mode: file
  prompt_flag: -p
  permissions: none
  script: s
  wrapper: [w]
  fallback:
    - &backend {type: kiro, agent: a, model: n, args: [b], command: d, prompt_mode: stdin, prompt_flag: -q,
                permissions: allowlist, script: t, wrapper: [x]}
core:
  scratchpad: {enabled: false, path: p}
  specs_dir: s
  guardrails: [g]
backpressure:
  gates: [{name: n, command: c, on_fail: f, on: [a], timeout: 1}]
  protect: [p]
events:
  a: {description: d, schema: true}
hats:
  agent:
    name: n
    description: d
    import: hat.yml
    triggers: [start]
    when: run.auto
    max_activations: ${{ params.p }}
    announce: a
    resume_event: again
    writes: []
    timeout: 1
    instructions: i
    extra_instructions: [e]
    publishes: [a]
    default_publishes: a
    backend_args: [c]
    model: o
    permissions: bypass
    script: u
    wrapper: [y]
    fallback: [*backend, {type: pi}]
    on_trouble: fail
    scratchpad: {enabled: false, path: q}
    concurrency: 2
  gatherer:
    instructions: i
    backend: *backend
    disallowed_tools: [t]
    aggregate: {mode: wait_for_all}
  run:
    run: {command: [c], ok: end, fail: f, exits: {"3": t}, env: {A: b}, stdin: s, check: true}
  ask:
    ask: {question: q, choices: {a: {description: d, grant: {agent: 1}}}, auto: a}
  each:
    for_each: {items: events, key: item.id, start: s, ok: [o], failed: [f], abort: [x], done: d, concurrency: 2,
               allow_empty: true, parallel: item.p, after: item.after, isolate: true, copy: [c], shared: [s]}
  publish:
    publish: {topic: t, payload: p}
  part:
    use: part
    with: {a: 2}
    topics: {this.ok: u}
    ids: {this: renamed}
    tune: {renamed: {timeout: 3}}
  chain:
    fail: f
    steps: {first: {run: {command: c}}}
tune: {f: {publish: {announce: a}}}
memories: {enabled: false, inject: none, budget: 1, filter: {types: [fix], tags: [t], recent: 1}}
tasks: {enabled: false}
skills:
  enabled: false
  dirs: [d]
  overrides:
    s: {enabled: false, auto_inject: true, hats: [h], backends: [b], tags: [t]}
proof: {command: make test, task_command: make quick, runner: go, junit: out.xml, timeout: 5, mutants: 2, mutant_seconds: 9, test_changes: ask}
worktree: {dir: .worktrees, copy: [dev.db], setup: make deps, check: false}
features: {parallel: false, auto_merge: true, preflight: {enabled: true, strict: true, skip: [git]}}
hooks:
  enabled: true
  defaults: {timeout_seconds: 1, max_output_bytes: 1, suspend_mode: retry_backoff}
  events:
    pre.loop.start:
      - {name: a, command: [c], on_error: warn}
      - {name: b, command: [c], on_error: suspend, cwd: d, env: {A: b}, timeout_seconds: 2, max_output_bytes: 2,
         suspend_mode: wait_then_retry, mutate: {enabled: true, format: json}}
backends:
  b: {command: c, args: [a], prompt_mode: stdin, prompt_flag: -p, output: codex, model_flag: -m, env: {A: b}}
adapters:
  amp: {enabled: false}
provider_errors:
  - {says: pool is empty, class: usage_limit, backend: codex, lasts: 6h}
prices:
  m: {input: 2, output: 3, cached_input: 1}
agent_priority: [codex]
---
# Those that cannot stand beside the rest.
version: 1
event_loop: {prompt_file: f, persistent: true, default_limits: {max_iterations: 2, max_runtime_seconds: 2.5, refusal_limit: 2}}
_suppress_warnings: true
verbose: true
forge: {kind: gitea, url: "https://git.example.com", repo: acme/app, max_rounds: 2}
notify: {ntfy: {url: "https://ntfy.example.com/builds"}}
RObot: {enabled: true, timeout_seconds: 300, checkin_interval_seconds: 3600, telegram: {bot_token: "1:a", api_url: "https://bots.example.com"}}
