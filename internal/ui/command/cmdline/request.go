package cmdline

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// RunFlags say what a run works on, and within what limits. A check of that run takes them too.
func RunFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "prompt", Aliases: []string{"p"}, Usage: "work on this `TEXT`"},
		&cli.GenericFlag{Name: "prompt-file", Aliases: []string{"P"}, Value: new(oneFile), Usage: "work on the text of `FILE`"},
		BackendFlag("use the agent CLI `NAME` for hats that name none"),
		&cli.StringFlag{Name: "max-iterations", Usage: "start at most `N` agent turns in the whole run"},
		&cli.StringFlag{Name: "max-runtime", Usage: "start no turn after `DURATION` of work, such as 8h"},
		&cli.StringFlag{Name: "max-cost", Usage: "start no turn once `DOLLARS` are spent"},
		&cli.StringFlag{Name: "completion-promise", Usage: "complete on `TOPIC`"},
		&cli.StringFlag{Name: "idle-timeout", Usage: "end a turn that is silent for `DURATION`"},
	}
}

// MannerFlags say where and how a run goes about its work.
func MannerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "branch", Usage: "work on the branch `NAME`, which is made if need be"},
		Toggle("pr", "work on a new branch from the remote's, and open a pull request for it"),
		UntilFlag(),
		ReserveFlag(),
		Toggle("dry-run", "show the hats, the settings and the first prompt, and start nothing"),
		Toggle("auto", "take each question's automatic answer"),
		Toggle("wait", "stay until a question is answered, and do not exit 4"),
		Toggle("step", "take one activation, then exit 2"),
		Toggle("quiet", "print a line a turn, and the ending", "q"),
		Toggle("no-tui", "print plain lines, even on a terminal", "autonomous", "a"),
		Toggle("background", "return once the run is under way, and leave it running"),
		Toggle("exclusive", "wait for a busy checkout to be free, and make no worktree"),
		Toggle("no-auto-merge", "leave a worktree's branch unmerged, in spite of features.auto_merge"),
		&cli.BoolFlag{Name: "legacy-tui", Hidden: true}, // there is only the one
		Toggle("skip-preflight", "skip the checks that features.preflight turns on"),
	}
}

// Hide keeps switches and flags of text out of a command's help.
func Hide(flags []cli.Flag) []cli.Flag {
	for _, flag := range flags {
		switch f := flag.(type) {
		case *cli.BoolFlag:
			f.Hidden = true
		case *cli.StringFlag:
			f.Hidden = true
		}
	}
	return flags
}

// oneFile is the value of -P, which a second one must not replace in silence.
type oneFile struct{ name string }

func (f *oneFile) String() string { return f.name }

func (f *oneFile) Set(name string) error {
	if f.name != "" && f.name != name {
		return fmt.Errorf("a run works on one file, and has %s already; start a run for each", f.name)
	}
	f.name = name
	return nil
}
