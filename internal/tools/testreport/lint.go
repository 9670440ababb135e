package testreport

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// DetectLint returns the shell command of the linter that the project in dir
// has set up, or "". It passes over one that is seen to rewrite files.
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
		if all := p.unfold(command); command != "" && !rewrites(all) && onceFlags(all) == nil {
			return command
		}
	}
	return ""
}

var (
	fixFlag = lazy.Compile(`(?i)\s--(fix|write|apply|in-place|auto-?correct)(\s|$|=true|-all|-unsafe)|\b(go(fmt|fumpt|imports)|prettier|shfmt)\b.* -\w*w\b|\brubocop\b.* -a\b`)
	// formatter matches the programs that rewrite unless checkFlag tells them not to.
	formatter  = lazy.Compile(`(?i)\b(black|isort|rustfmt|phpcbf|pint|php-cs-fixer|pre-commit|(go|cargo|deno|golangci-lint|terraform)\)? +(\+\S+ +)?fmt|(ruff|dotnet)\)? +format|mod +tidy)\b`)
	checkFlag  = lazy.Compile(`\s--?(check|diff|dry-run|test|verify)`)
	oneCommand = lazy.Compile(`[^;&|\n]+`)
)

func rewrites(commands string) bool {
	return slices.ContainsFunc(oneCommand().FindAllString(commands, -1), func(one string) bool {
		return fixFlag().MatchString(one) || formatter().MatchString(one) && !checkFlag().MatchString(one)
	})
}
