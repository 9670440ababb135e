package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A CommandError is a git command that failed.
type CommandError struct {
	Command string
	Exit    int
	Stderr  string
}

func (e *CommandError) Error() string {
	return fmt.Sprintf("git %s failed with status %d: %s", e.Command, e.Exit, e.Stderr)
}

// exited reports whether err is git ending with the given status.
func exited(err error, status int) bool {
	failure, ok := errors.AsType[*CommandError](err)
	return ok && failure.Exit == status
}

// A call is one run of git, being put together.
type call struct {
	dir   string
	args  []string
	env   []string
	stdin string
	hooks bool
}

func gitIn(dir string, args ...string) call { return call{dir: dir, args: args} }

func (r *Repo) git(args ...string) call { return gitIn(r.Top, args...).withEnv(r.env...) }

func (c call) withEnv(env ...string) call {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c call) withInput(text string) call {
	c.stdin = text
	return c
}

// withRecords gives the command a list for its -z option.
func (c call) withRecords(records []string) call {
	if len(records) == 0 {
		return c
	}
	return c.withInput(strings.Join(records, "\x00") + "\x00")
}

// withHooks lets the user's hooks run. They are off for ralph's own bookkeeping.
func (c call) withHooks() call {
	c.hooks = true
	return c
}

// misleading are the inherited variables that would point git at another
// repository or change how it reads and prints, as when ralph starts in a hook.
var misleading = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_NAMESPACE
	GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_DIFF_OPTS GIT_FLUSH
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`)

func (c call) command() *exec.Cmd {
	args := c.args
	if !c.hooks {
		args = slices.Concat([]string{"-c", "core.hooksPath=" + os.DevNull}, args)
	}
	cmd := exec.Command("git", args...)
	cmd.Dir = c.dir
	inherited := slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(misleading, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"}, c.env)
	// In a session of its own git is deaf to Ctrl-C, and cannot hang on the terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// stream runs git to its end. In may be nil.
func (c call) stream(in io.Reader, out io.Writer) error {
	var stderr bytes.Buffer
	cmd := c.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
	if c.hooks {
		// A hook may leave a process behind that holds the pipes open.
		cmd.WaitDelay = 2 * time.Second
	}
	err := cmd.Start()
	if err == nil {
		defer watch(cmd)()
		err = cmd.Wait()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return c.explain(err, stderr.String())
}

// output returns what git printed, even when it failed.
func (c call) output() (string, error) {
	var in io.Reader
	if c.stdin != "" {
		in = strings.NewReader(c.stdin)
	}
	var out bytes.Buffer
	err := c.stream(in, &out)
	return out.String(), err
}

const transferTimeout = 30 * time.Minute

// until is output for a command that may hang: the end of ctx stops it and all that it started.
func (c call) until(ctx context.Context) (string, error) {
	limited, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := c.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(c.stdin), &stdout, &stderr, 2*time.Second
	err := cmd.Start()
	if err == nil {
		defer context.AfterFunc(limited, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) })()
		err = cmd.Wait()
	}
	if ctx.Err() != nil || cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return stdout.String(), ctx.Err()
	}
	return stdout.String(), c.explain(err, stderr.String())
}

func (c call) explain(err error, stderr string) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &CommandError{Command: c.name(), Exit: exit.ExitCode(), Stderr: strings.TrimSpace(stderr)}
	}
	if err != nil {
		return fmt.Errorf("running git %s: %w", c.name(), err)
	}
	return nil
}

func (c call) name() string {
	args := c.args
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

func (c call) run() error {
	_, err := c.output()
	return err
}

func (c call) line() (string, error) {
	out, err := c.output()
	return strings.TrimSuffix(out, "\n"), err
}

// optionalLine is for the commands that say "none" with status 1.
func (c call) optionalLine() (string, error) {
	out, err := c.line()
	if exited(err, 1) {
		return "", nil
	}
	return out, err
}

// records splits the output of a command that was given -z.
func (c call) records() ([]string, error) {
	out, err := c.output()
	return splitRecords(out), err
}

func splitRecords(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// columns splits a record of ls-tree or ls-files, whose path comes after a tab.
func columns(record string) (fields []string, path string) {
	about, path, _ := strings.Cut(record, "\t")
	return strings.Fields(about), path
}
