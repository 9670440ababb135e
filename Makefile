# Pinned tools are installed here. Several checkouts may share one folder.
TOOLS ?= .tools
tools := $(abspath $(TOOLS))

LINT_VERSION := v2.15.0
lint := $(tools)/golangci-lint-$(LINT_VERSION)/golangci-lint

VULN_VERSION := v1.10.0
vuln := $(tools)/govulncheck-$(VULN_VERSION)/govulncheck

API_VERSION := v0.0.0-20261121134650-e1094eeca1b5
apidiff := $(tools)/apidiff-$(API_VERSION)/apidiff

GITEA_VERSION := 1.25.5
gitea := $(tools)/gitea-$(GITEA_VERSION)/bin/gitea

NTFY_VERSION := 2.21.0
ntfy := $(tools)/ntfy-$(NTFY_VERSION)/bin/ntfy

TEMPORAL_VERSION := 1.7.0
temporal := $(tools)/temporal-$(TEMPORAL_VERSION)/bin/temporal

VERSION ?= $(shell git describe --tags --dirty 2>/dev/null || echo 0.1.0-dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
OUT ?= bin/ralph

# ralph renders no documents through urfave/cli, whose Markdown library slows every start.
release = -trimpath -tags urfave_cli_no_docs -ldflags '-s -w -X main.release=$(VERSION)'

# make e2e RUN=TestName/claude picks tests, as go test -run does. RALPH_E2E_SLOW=1 adds one of six minutes.
e2e := RALPH_E2E_TOOLS=$(tools) go test -tags e2e -count=1 -timeout 30m -run '$(RUN)' ./e2e

.PHONY: build install dist test lint vuln api bench docs e2e e2e-more agents more-agents mcp-client runners openapi telegram gitea ntfy temporal e2e-fleet demo clean

build:
	CGO_ENABLED=0 go build $(release) -o $(OUT) ./cmd/ralph
	CGO_ENABLED=0 go build $(release) -o $(dir $(OUT))ralph-worker ./cmd/ralph-worker

install:
	CGO_ENABLED=0 go install $(release) ./cmd/ralph ./cmd/ralph-worker

dist: build
	scripts/dist $(VERSION) $(PLATFORMS)

# The race detector needs a C compiler, and makes the tests several times slower.
test:
	go test $(if $(RALPH_TEST_ALL),-race) -timeout 60m ./...
	@$(if $(RALPH_TEST_ALL),,echo 'The costly tests were skipped. RALPH_TEST_ALL=1 adds them and the race detector, as in .ci/run.')

lint: $(lint)
	$(lint) run --build-tags e2e ./...

vuln: $(vuln)
	scripts/vuln $(vuln)

api: $(apidiff)
	scripts/api $(apidiff)

# Rewrites docs/cli.md and the man page from the commands.
docs:
	UPDATE=1 go test ./internal/ui/command -run TestReference

# make bench RUN=emit ROUNDS=9 takes some trials only, and AGAINST=PATH compares with another build. See docs/performance.md.
ROUNDS ?= 5
bench: build
	PATH="$(tools)/temporal:$$PATH" go run ./internal/dev/bench -ralph $(OUT) -run '$(RUN)' -rounds $(ROUNDS) -against '$(AGAINST)'
	$(if $(RUN),,go test ./internal/ui/command/run -run '^$$' -bench IdleTUI -benchtime 10x # target: under 1 %core)

# Real agent CLIs against a scripted model on loopback: no key, no cost.
e2e: agents mcp-client
	$(e2e)

e2e-more: more-agents
	RALPH_E2E_SET=more-agents $(e2e)

# ralph-worker against a real Temporal server on loopback.
e2e-fleet: temporal
	PATH="$(tools)/temporal:$$PATH" go test -tags e2e -count=1 -timeout 30m -run '$(RUN)' ./e2e/fleet

demo: build
	bin/ralph demo

clean:
	rm -rf bin dist .tools

$(lint):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(vuln):
	GOBIN=$(@D) go install golang.org/x/vuln/cmd/govulncheck@$(VULN_VERSION)

$(apidiff):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(API_VERSION)

# Its folder has a git of its own too, so only a link goes on the PATH.
gitea: $(gitea)
	mkdir -p $(tools)/gitea
	ln -sf $(gitea) $(tools)/gitea

$(gitea):
	micromamba create -y -q -p $(tools)/gitea-$(GITEA_VERSION) --override-channels -c conda-forge gitea=$(GITEA_VERSION)

ntfy: $(ntfy)
	mkdir -p $(tools)/ntfy
	ln -sf $(ntfy) $(tools)/ntfy

$(ntfy):
	micromamba create -y -q -p $(tools)/ntfy-$(NTFY_VERSION) --override-channels -c conda-forge ntfy=$(NTFY_VERSION)

temporal: $(temporal)
	mkdir -p $(tools)/temporal
	ln -sf $(temporal) $(tools)/temporal

$(temporal):
	micromamba create -y -q -p $(tools)/temporal-$(TEMPORAL_VERSION) --override-channels -c conda-forge temporalio-cli=$(TEMPORAL_VERSION)

# Each installs the npm packages that e2e/NAME pins. Lock files are compared by
# content, because a fresh checkout makes every file look new. They lack some
# platforms' optional binaries: npm install adds those, where npm ci refuses.
agents more-agents mcp-client runners openapi telegram:
	@cmp -s e2e/$@/package-lock.json $(tools)/$@/installed || { \
		set -ex; mkdir -p $(tools)/$@; \
		cp e2e/$@/package.json e2e/$@/package-lock.json $(tools)/$@; \
		cd $(tools)/$@; rm -rf installed node_modules; npm install --no-audit --no-fund; \
		cp "$(CURDIR)/e2e/$@/package-lock.json" installed; }
