package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ralph/ralph/internal/dev/manual"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// TestPages follows each page of the manual that has a console block, and each example's README in a copy of its folder.
// A block that starts with `# NAME.yml` or `<!-- NAME -->` is written to that file.
// In a console block each `$ ` line is run and must print the lines below it,
// where `...` stands for any text. UPDATE=1 rewrites output that differs.
func TestPages(t *testing.T) {
	pages, _ := filepath.Glob("../../examples/*/README.md")
	if len(pages) == 0 {
		t.Error("there are no examples")
	}
	for _, page := range testkit.Must(manual.Pages(os.DirFS("../.."))) {
		if page.HasSession() {
			pages = append(pages, "../../"+page.Name)
		}
	}
	dir := t.TempDir()
	for _, page := range pages {
		path, _ := filepath.Abs(page)
		name := filepath.Base(filepath.Dir(page)) + "-" + filepath.Base(page) + ".txtar"
		if err := os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, "mkdir project\ncd project\nfollow '%s'\n", path), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	params := scenario.Params(t, dir)
	params.Cmds["follow"] = cmdFollow
	testscript.Run(t, params)
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(yaml\n# \\S+\\.yml|markdown\n<!-- \\S+ -->|console)\n(.*?)^```$")
	commandLine = regexp.MustCompile(`(?m)^\$ `)
)

func cmdFollow(ts *testscript.TestScript, _ bool, args []string) {
	page := args[0]
	if filepath.Base(filepath.Dir(filepath.Dir(page))) == "examples" {
		ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(filepath.Dir(page))))
	}
	reader := &pageReader{ts: ts}
	followed := fencedBlock.ReplaceAllStringFunc(ts.ReadFile(page), func(block string) string {
		match := fencedBlock.FindStringSubmatch(block)
		_, comment, isFile := strings.Cut(match[1], "\n")
		if !isFile {
			return "```console\n" + reader.session(match[2]) + "```"
		}
		name := strings.Fields(comment)[1]
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(comment+"\n"+match[2]), 0o644))
		return block
	})
	if os.Getenv("UPDATE") != "" {
		ts.Check(os.WriteFile(page, []byte(followed), 0o644))
	}
}

type pageReader struct {
	ts     *testscript.TestScript
	status int
}

// session runs the commands of a console block, and returns the block as it should be.
func (r *pageReader) session(block string) (shown string) {
	for _, exchange := range commandLine.Split(block, -1)[1:] {
		command, want, _ := strings.Cut(exchange, "\n")
		got := r.run(command)
		pattern := strings.NewReplacer(`\.\.\.`+"\n", `(?s:.*\n)?`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(want))
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(got) {
			if os.Getenv("UPDATE") == "" {
				r.ts.Fatalf("%s printed:\n%s\nbut the page has:\n%s", command, got, want)
			}
			want = got
		}
		shown += "$ " + command + "\n" + want
	}
	return shown
}

// run hands on the status of the command before, for `echo $?`.
func (r *pageReader) run(command string) string {
	err := r.ts.Exec("sh", "-c", fmt.Sprintf("exec 2>&1; (exit %d); %s", r.status, command))
	r.status = 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		r.status, err = exit.ExitCode(), nil
	}
	r.ts.Check(err)
	return r.ts.ReadFile("stdout")
}
