package testreport

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// script returns the text of one of package.json's scripts.
func (p project) script(name string) string {
	return gjson.Get(p.read("package.json"), "scripts."+gjson.Escape(name)).String()
}

var packageManagers = []struct{ name, lock string }{{"pnpm", "pnpm-lock.yaml"}, {"yarn", "yarn.lock"}, {"bun", "bun.lock*"}}

func (p project) packageManager() string {
	named, _, _ := strings.Cut(gjson.Get(p.read("package.json"), "packageManager").String(), "@")
	for _, m := range packageManagers {
		if (named == m.name || named == "" && p.has(m.lock)) && installed(m.name) {
			return m.name
		}
	}
	return "npm"
}

func (p project) hasScript(name string) bool {
	return p.script(name) != "" && !strings.Contains(p.script(name), "no test specified")
}

// scriptTest leaves a project with no script `test` to its other languages, whose front end this may be.
func (p project) scriptTest() string { return when(p.hasScript("test"), p.anyScriptTest()) }

// anyScriptTest prefers a script that ends by itself to one that must be told to.
func (p project) anyScriptTest() string {
	var told string
	for _, name := range lists.Filter([]string{"test", "test:ci", "test:run", "test:once", "test:unit"}, p.hasScript) {
		// `bun test` is a runner of its own, and not the script.
		command := p.packageManager() + when(name != "test" || p.packageManager() == "bun", " run") + " " + name
		flags := onceFlags(p.unfold(command))
		if flags == nil {
			return command
		}
		if told == "" && len(flags) > 0 && len(onceFlags(lastCommand().FindString(p.script(name)))) > 0 {
			told = withArgs(command, flags...)
		}
	}
	return told
}

var lastCommand = lazy.Compile(`[^;&|]*$`)

// watchers are the commands that wait for a change, a key or a click, and the
// flags that make each run once, if any do.
var watchers = []struct {
	call func() *regexp.Regexp
	once string
}{
	{lazy.Compile(`\bjest\b.* --watch(All|-all)?(\s|$|=true)`), "--watch=false --watchAll=false"},
	{lazy.Compile(`\b(react-scripts|react-app-rewired|craco) +test\b`), "--watchAll=false"},
	{lazy.Compile(`\bvitest\b.* (watch|dev|-w|--watch)(\s|$|=true)`), "--run"},
	{lazy.Compile(`\bmocha\b.* (-w|--watch)(\s|$)`), "--no-watch"},
	{lazy.Compile(`\bng +test\b`), "--watch=false"},
	{lazy.Compile(`\bkarma +start\b`), "--single-run"},
	{lazy.Compile(` --watch(All)?(\s|$|=true)|\b(nodemon|cypress +open)\b|\bplaywright\b.* --ui\b`), ""},
}

var runsOnce = lazy.Compile(`--watch(All)?[= ]false|--no-watch|--single-run|\bCI=(true|1)\b`)

// onceFlags returns nil for a command that ends by itself.
func onceFlags(command string) []string {
	for _, w := range watchers {
		if w.call().MatchString(command) && !runsOnce().MatchString(command) {
			return strings.Fields(w.once)
		}
	}
	return nil
}

// withArgs adds to the end of a command, and through npm to its script.
func withArgs(command string, args ...string) string {
	if words := strings.Fields(command); slices.Contains(words, "npm") && !slices.Contains(words, "--") {
		command += " --"
	}
	return command + " " + strings.Join(args, " ")
}

// unfold returns a command, followed by the package scripts and make recipes
// that it calls, at any depth, a line each.
func (p project) unfold(command string) string {
	found := []string{command}
	for at := 0; at < len(found); at++ {
		for _, text := range slices.Concat(p.scriptsCalled(found[at]), p.recipesCalled(found[at])) {
			if text != "" && !slices.Contains(found, text) {
				found = append(found, text)
			}
		}
	}
	return strings.Join(found, "\n")
}

var (
	scriptCall = lazy.Compile(`\b(?:npm|pnpm|yarn|bun run|node --run|turbo|lerna|run-[sp]|npm-run-all2?)[ :]([^;&|\n]*)`)
	// allPackages matches the ways to call a script in a workspace's packages.
	allPackages   = lazy.Compile(`\b(turbo|lerna|workspaces?)\b| (-r|-w|-ws|-F|--recursive|--filter)\b`)
	scriptName    = lazy.Compile(`[\w:.*-]+`)
	scriptPattern = lazy.Compile(`(?:^|\s)["']?/([^/\s]+)/["']?(?:\s|$)`)
)

func (p project) scriptsCalled(command string) (scripts []string) {
	for _, call := range scriptCall().FindAllStringSubmatch(command, -1) {
		manifests := []string{"package.json"}
		if allPackages().MatchString(call[0]) {
			manifests = slices.Concat(p.glob("*/package.json"), p.glob("*/*/package.json"))
			manifests = slices.DeleteFunc(manifests, testfile.IsGenerated)
		}
		for _, manifest := range manifests {
			scripts = append(scripts, scriptsNamed(p.read(manifest), call[1])...)
		}
	}
	return scripts
}

func scriptsNamed(manifest, args string) (scripts []string) {
	for name, script := range gjson.Get(manifest, "scripts").ForEach {
		if namesScript(args, name.String()) {
			scripts = append(scripts, script.String())
		}
	}
	return scripts
}

// namesScript takes globs, as npm-run-all does, and pnpm's /pattern/.
func namesScript(args, name string) bool {
	if m := scriptPattern().FindStringSubmatch(args); m != nil {
		matches, _ := regexp.MatchString(m[1], name)
		return matches
	}
	return slices.ContainsFunc(scriptName().FindAllString(args, -1), func(glob string) bool {
		matches, _ := path.Match(glob, name)
		return matches
	})
}
