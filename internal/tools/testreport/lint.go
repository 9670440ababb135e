package testreport

import (
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// DetectLint returns the shell command of the linter that the project in dir
// has set up, or "". It is never one that rewrites files.
func DetectLint(dir string) string {
	p := project(dir)
	for _, command := range []string{
		when(p.script("lint") != "", p.packageManager()+" run lint"),
		when(p.script("lint:check") != "", p.packageManager()+" run lint:check"),
		when(p.hasTarget("lint"), "make lint"),
		when(p.has(".golangci.*"), "golangci-lint run"),
		when(p.has("clippy.toml", ".clippy.toml") || strings.Contains(p.read("Cargo.toml"), "lints.clippy"), "cargo clippy"+p.cargoScope()),
		when(p.has("ruff.toml", ".ruff.toml") || strings.Contains(p.read("pyproject.toml"), "[tool.ruff"), p.pythonTool("ruff")+" check --no-fix"),
		when(p.has(".rubocop.yml"), p.bundled("rubocop")),
		when(p.has("phpstan.neon*"), p.own("vendor/bin/phpstan", "phpstan")+" analyse"),
	} {
		if all := p.unfold(command); command != "" && !rewrites().MatchString(all) && onceFlags(all) == nil {
			return command
		}
	}
	return ""
}

var rewrites = lazy.Compile(`(?m)\s--(fix|write|apply|auto-?correct)(\s|$|=true|-all|-unsafe)|\bgo(fmt|fumpt|imports)\b.* -w\b`)
