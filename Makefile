# Pinned tools are installed here. Several checkouts may share one folder.
TOOLS ?= .tools
tools := $(abspath $(TOOLS))

LINT_VERSION := v2.15.0
lint := $(tools)/golangci-lint-$(LINT_VERSION)/golangci-lint

# make e2e RUN=TestName/claude picks tests, as go test -run does.
e2e := RALPH_E2E_TOOLS=$(tools) go test -tags e2e -count=1 -timeout 30m -run '$(RUN)' ./e2e

.PHONY: build test lint e2e e2e-more agents more-agents runners demo install clean

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ralph ./cmd/ralph

test:
	go test -race ./...

lint: $(lint)
	$(lint) run --build-tags e2e ./...

# Real agent CLIs against a scripted model on loopback: no key, no cost.
e2e: agents
	$(e2e)

e2e-more: more-agents
	RALPH_E2E_SET=more-agents $(e2e)

demo: build
	bin/ralph demo

install:
	CGO_ENABLED=0 go install -trimpath ./cmd/ralph

clean:
	rm -rf bin dist .tools

$(lint):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Each installs the npm packages that e2e/NAME pins. Lock files are compared by
# content, because a fresh checkout makes every file look new. They lack some
# platforms' optional binaries: npm install adds those, where npm ci refuses.
agents more-agents runners:
	@cmp -s e2e/$@/package-lock.json $(tools)/$@/installed || { \
		set -ex; mkdir -p $(tools)/$@; \
		cp e2e/$@/package.json e2e/$@/package-lock.json $(tools)/$@; \
		cd $(tools)/$@; rm -rf installed node_modules; npm install --no-audit --no-fund; \
		cp "$(CURDIR)/e2e/$@/package-lock.json" installed; }
