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
