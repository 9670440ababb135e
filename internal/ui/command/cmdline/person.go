package cmdline

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/outbox"
)

func InTurn() bool { return os.Getenv(outbox.FileVar) != "" }

// RefuseAgents keeps an agent from doing in its turn what only a person may.
func RefuseAgents(deed string) error {
	if InTurn() {
		return fmt.Errorf("only a person may %s; an agent asks with `ralph emit %s QUESTION`", deed, eventloop.TopicQuestion)
	}
	return nil
}

// ControlRun does a deed that only a person may, and prints what will come of it.
func ControlRun(c *cli.Context, id, deed string, do func(ops.Remote) (string, error)) error {
	if err := RefuseAgents(deed); err != nil {
		return err
	}
	w, run, err := FindRun(id)
	if err != nil {
		return err
	}
	outcome, err := do(ops.Remote{Workspace: w, Run: run})
	if err != nil {
		return err
	}
	return PrintPlain(c, outcome+"\n")
}
