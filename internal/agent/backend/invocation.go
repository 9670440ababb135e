package backend

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/sys/files"
)

// maxArgument keeps a prompt under Linux's limit on one argument, 128 KiB.
const maxArgument = 120 << 10

// An invocation is a process, ready to start.
type invocation struct {
	cli
	argv    []string
	environ environ
	// prompt is read only if the CLI takes it otherwise than from its file, or may echo it.
	prompt string
	// scratch is a folder to remove after the turn, if one was needed.
	scratch string
	// lateUsage, if set, fetches what the CLI reports outside its stream.
	lateUsage func() stream.Usage
}

// Argv returns the command line of a turn, up to the prompt.
func (a Agent) Argv() ([]string, error) {
	c, err := a.cli()
	if err != nil {
		return nil, err
	}
	command, err := a.command(c)
	if err != nil {
		return nil, err
	}
	if a.scripted() {
		return slices.Concat(a.wrapper(), command), nil
	}
	return slices.Concat(a.wrapper(), command, c.args, a.flags(c), a.userArgs(c)), nil
}

func (a Agent) command(c cli) ([]string, error) {
	if a.scripted() {
		self, err := os.Executable()
		if a.scriptFile() == "" {
			err = errors.New("the script backend needs a file to play: set `cli.script`")
		}
		return []string{self, "script", a.scriptFile()}, err
	}
	program := cmp.Or(a.Command, c.program)
	if program == "" {
		return nil, fmt.Errorf("the %s backend needs a program to run: set `cli.command`", a.Name)
	}
	return []string{a.locate(program)}, nil
}

func (a Agent) wrapper() []string {
	if len(a.Wrapper) == 0 {
		return nil
	}
	return append([]string{a.locate(a.Wrapper[0])}, a.Wrapper[1:]...)
}

// locate anchors a program's relative path, so that it holds in a worktree too.
func (a Agent) locate(program string) string {
	if !strings.Contains(program, "/") {
		return program
	}
	return a.anchor(program)
}

func (a Agent) anchor(path string) string {
	if path == "" || a.Root == "" {
		return path
	}
	return files.From(a.Root, path)
}

func (a Agent) scriptFile() string {
	if a.Script == "" && len(a.Args) > 0 {
		return a.anchor(a.Args[0])
	}
	return a.anchor(a.Script)
}

// flags turns the agent's settings into the CLI's flags, where it has them.
func (a Agent) flags(c cli) []string {
	flags := slices.Clone(a.permissionFlags(c))
	if a.Model != "" && len(c.modelFlags) > 0 {
		flags = append(flags, c.modelFlags[0], a.Model)
	}
	if a.Profile != "" && c.profileFlag != "" {
		flags = append(flags, c.profileFlag, a.Profile)
	}
	if c.disallowFlag != "" {
		for _, tool := range a.DisallowedTools {
			flags = append(flags, c.disallowFlag+"="+tool)
		}
	}
	return flags
}

func (a Agent) permissionFlags(c cli) []string {
	switch {
	case a.Permissions == none, slices.ContainsFunc(a.Args, func(arg string) bool { return isFlag(arg, c.permissionFlags) }):
		return nil
	case a.Permissions == allowlist:
		return c.allowlist
	}
	return c.bypass
}

// userArgs drops what the CLI would refuse: a flag it has lost, or a second model.
func (a Agent) userArgs(c cli) (args []string) {
	for i := 0; i < len(a.Args); i++ {
		switch arg := a.Args[i]; {
		case isFlag(arg, c.obsoleteFlags):
		case a.Model != "" && isFlag(arg, c.modelFlags):
			if !strings.Contains(arg, "=") {
				i++
			}
		default:
			args = append(args, arg)
		}
	}
	return args
}

func isFlag(arg string, flags []string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(flags, name)
}

func (r Request) invocation() (*invocation, error) {
	argv, err := r.Argv()
	if err != nil {
		return nil, err
	}
	c, _ := r.cli() // Argv found it
	in := &invocation{cli: c, argv: argv, environ: r.environ(c)}
	if c.prepare != nil {
		err = c.prepare(in, r)
	}
	in.argv = append(in.argv, r.resumeArgs()...)
	return in, cmp.Or(err, in.addPrompt(r.PromptFile))
}

func (in *invocation) scratchDir(r Request) (_ string, err error) {
	in.scratch, err = os.MkdirTemp(filepath.Dir(r.PromptFile), string(in.format)+"-")
	return in.scratch, err
}

// putOnPath makes a script the first program of its name, for this turn.
func (in *invocation) putOnPath(r Request, name, script string) error {
	dir, err := in.scratchDir(r)
	if err != nil || strings.ContainsRune(dir, os.PathListSeparator) { // no PATH can name that
		return err
	}
	in.environ = append(in.environ, "PATH="+dir+string(os.PathListSeparator)+in.environ.get("PATH"))
	return os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700)
}

func (in *invocation) addPrompt(file string) error {
	if in.format == stream.Plain || in.format == stream.ACP || in.promptMode == byArg {
		prompt, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		in.prompt = string(prompt)
	}
	if in.promptOnStdin() || in.format == stream.ACP {
		return nil
	}
	if in.promptFlag != "" {
		in.argv = append(in.argv, in.promptFlag)
	}
	switch {
	case in.promptMode == byFile:
		in.argv = append(in.argv, file)
	case len(in.prompt) > maxArgument || strings.ContainsRune(in.prompt, 0):
		in.argv = append(in.argv, "Your task is in a file. Read all of it, then do as it says: "+file)
	default:
		in.argv = append(in.argv, in.prompt)
	}
	return nil
}

func (in *invocation) promptOnStdin() bool { return cmp.Or(in.promptMode, byStdin) == byStdin }

// explain says why a program could not be run, and the cure.
func (c cli) explain(program string, err error) error {
	switch {
	case !errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("cannot run %s: %w", program, cmp.Or(errors.Unwrap(err), err))
	case program == c.program && c.install != "":
		return fmt.Errorf("%s is not on PATH: install it with `%s`, or choose another backend with -b", program, c.install)
	case strings.Contains(program, " "):
		return fmt.Errorf("%q is not on PATH: `command` is only the program, and its arguments go in `args`", program)
	}
	return fmt.Errorf("%s is not on PATH: install it, or give its full path", program)
}
