version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - funlen
    - gocognit
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        pure-core:
          files: ["**/eventloop/*.go", "**/hats/*.go", "!$test"]
          deny:
            - {pkg: os, desc: the core does no I/O}
            - {pkg: net, desc: the core does no I/O}
            - {pkg: math/rand, desc: the core is deterministic}
        # The layers of docs/architecture.md. A rule is named for a layer, and its
        # exceptions are the only folders that may import that layer.
        sys:
          files: [$all, "!**/internal/{sys,lang,agent,store,view,check,tools,engine,ops,ui,dev}/**", &public "!**/{eventloop,hats,schema,scratchpad,workflows}/**", &main "!**/cmd/{ralph,ralph-worker}/**", "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/sys, desc: &upward a package imports only its own layer and those below}
        language:
          files: [$all, "!**/internal/{lang,agent,store,view,check,tools,engine,ops,ui,dev}/**", *public, *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/eventloop, desc: *upward}
            - {pkg: github.com/ralph/ralph/hats, desc: *upward}
            - {pkg: github.com/ralph/ralph/schema, desc: *upward}
            - {pkg: github.com/ralph/ralph/scratchpad, desc: *upward}
            - {pkg: github.com/ralph/ralph/workflows, desc: *upward}
            - {pkg: github.com/ralph/ralph/internal/lang, desc: *upward}
        agent:
          files: [$all, "!**/internal/{agent,store,view,check,tools,engine,ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/agent, desc: *upward}
        store:
          files: [$all, "!**/internal/{store,view,check,tools,engine,ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/store, desc: *upward}
        view:
          files: [$all, "!**/internal/{view,engine,ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/view, desc: &apart "view, check and tools are used from above, and not by each other"}
        check:
          files: [$all, "!**/internal/{check,engine,ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/check, desc: *apart}
        tools:
          files: [$all, "!**/internal/{tools,engine,ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/tools, desc: *apart}
        engine:
          files: [$all, "!**/internal/{engine,ops}/**", &worker "!**/cmd/ralph-worker/**", "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/engine, desc: only internal/ops and the worker drive the engine}
        temporal:
          files: [$all, "!**/internal/engine/temporal/**", *worker, "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: &slow "Temporal's SDK would slow every start of ralph"}
            - {pkg: github.com/ralph/ralph/internal/engine/temporal, desc: *slow}
        ops:
          files: [$all, "!**/internal/{ops,ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/ops, desc: *upward}
        ui:
          files: [$all, "!**/internal/{ui,dev}/**", *main, "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/ui, desc: *upward}
        dev:
          files: [$all, "!**/internal/dev/**", "!$test"]
          deny:
            - {pkg: github.com/ralph/ralph/internal/dev, desc: it is for tests and benchmarks}
        faceless-ops:
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - {pkg: github.com/urfave/cli, desc: &data "ops takes data and returns data"}
            - {pkg: charm.land, desc: *data}
            - {pkg: flag, desc: *data}
            - {pkg: log, desc: *data}
            - {pkg: os/signal, desc: *data}
    forbidigo: # in internal/ops alone
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.F?[Pp]rint.*|print|println|os\.Std(in|out|err)|os\.Exit)$
          msg: ops prints nothing; return data, or tell an Observer
        - pattern: ^(os|syscall)\.(Args|Getenv|LookupEnv|Environ|ExpandEnv|Setenv|Unsetenv|Getwd|Chdir|User.*Dir)$|^filepath\.Abs$
          msg: ops reads neither the environment nor the working directory; ask the Caller
    funlen:
      lines: 60
      statements: 45
    gocognit:
      min-complexity: 25
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [funlen, forbidigo]}
      - {path-except: ^internal/ops/, linters: [forbidigo]}
formatters:
  enable: [gofmt, goimports]
