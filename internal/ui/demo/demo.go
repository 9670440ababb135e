// Package demo plays scripted runs in a repository of its own. What happens, and
// what is said about it, is all in the data folder.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

//go:embed data
var data embed.FS

// Run makes a temporary repository, runs the ralph at program in it, and leaves it there.
func Run(ctx context.Context, program string, out io.Writer) error {
	return play(ctx, "run", out, func(s stage) error {
		return s.run(ctx, program, s.lines("arguments")...)
	})
}

// Queue does the same for a night's queue.
func Queue(ctx context.Context, program string, out io.Writer) error {
	return play(ctx, "queue", out, func(s stage) error {
		err := s.typeCommands(ctx, program)
		// One entry is meant to fail.
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			return ctx.Err()
		}
		return err
	})
}

// Web serves the pages of some scripted runs, until ctx ends.
func Web(ctx context.Context, program string, out io.Writer) error {
	return play(ctx, "web", out, func(s stage) error {
		if err := s.typeCommands(ctx, program); ctx.Err() == nil {
			return err
		}
		// Either may have ended already.
		s.out, ctx = io.Discard, context.WithoutCancel(ctx)
		_, _ = s.run(ctx, program, "queue", "stop", "--now"), s.run(ctx, program, "stop", "--now")
		return nil
	})
}

func play(ctx context.Context, name string, out io.Writer, act func(stage) error) error {
	if _, err := exec.LookPath("git"); err != nil {
		return fmt.Errorf("the demo needs git; install it and try again: %w", err)
	}
	root, err := os.MkdirTemp("", "ralph-demo-")
	if err != nil {
		return fmt.Errorf("the demo needs a temporary folder; point TMPDIR at one: %w", err)
	}
	s := stage{name: name, root: root, out: out}
	if err := s.prepare(ctx); err != nil {
		return fmt.Errorf("preparing %s: %w", root, err)
	}
	s.say("opening.txt")
	if err := act(s); err != nil {
		return fmt.Errorf("the scripted %s in %s did not complete: %w", name, s.project(), err)
	}
	s.say("closing.txt")
	return nil
}

// A stage is a copy of one demo's data, which also serves as an empty home.
type stage struct {
	name string
	root string
	out  io.Writer
}

func (s stage) project() string { return filepath.Join(s.root, "project") }

func (s stage) prepare(ctx context.Context) error {
	for _, folder := range []string{"shared", s.name} {
		files, _ := fs.Sub(data, "data/"+folder) // the name is valid
		if err := os.CopyFS(s.root, files); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"init", "-q", "-b", "main"}, {"add", "."}, {"commit", "-q", "-m", "Add the spec and a test runner"}} {
		if err := s.run(ctx, "git", args...); err != nil {
			return fmt.Errorf("git %s: %w", args[0], err)
		}
	}
	return nil
}

func (s stage) typeCommands(ctx context.Context, program string) error {
	for _, command := range s.lines("commands") {
		fmt.Fprintln(s.out, "$ ralph", command)
		if err := s.run(ctx, program, strings.Fields(command)...); err != nil {
			return err
		}
	}
	return nil
}

func (s stage) run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.project(), s.out, s.out
	cmd.Env = s.environment()
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd.Run()
}

// environment keeps out the user's settings, hooks and signing, and any run around this one.
func (s stage) environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "RALPH_") || strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	})
	return append(kept, "PWD="+s.project(), "HOME="+s.root, "XDG_CONFIG_HOME="+s.root, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=ralph", "GIT_AUTHOR_EMAIL=ralph@localhost", "GIT_COMMITTER_NAME=ralph", "GIT_COMMITTER_EMAIL=ralph@localhost")
}

func (s stage) say(name string) {
	fmt.Fprint(s.out, plain.Text(strings.ReplaceAll(s.text(name), "$PROJECT", proc.Word(s.project()))))
}

func (s stage) text(name string) string {
	raw, _ := data.ReadFile("data/" + s.name + "/" + name) // it is embedded
	return string(raw)
}

func (s stage) lines(name string) []string {
	return strings.Split(strings.TrimSpace(s.text(name)), "\n")
}
