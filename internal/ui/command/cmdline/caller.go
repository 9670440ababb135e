package cmdline

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Caller tells package ops who has typed the command, and where.
func Caller(c *cli.Context) ops.Caller {
	// Either may be unknown, which only some operations mind.
	dir, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	return ops.Caller{
		Dir: dir, Root: os.Getenv(workspace.RootVar), Home: home, Config: os.Getenv(config.DefaultVar), Version: c.App.Version,
		Job: ops.Job{
			Run: os.Getenv("RALPH_LOOP_ID"), Root: os.Getenv(job.RootVar),
			Outbox: os.Getenv(outbox.FileVar), Contract: os.Getenv(outbox.ContractVar),
			WaveWorker: os.Getenv("RALPH_WAVE_WORKER") == "1",
		},
	}
}

// FindRun returns the run that --loop-id names, or else the live or the latest one.
func FindRun(c *cli.Context) (ops.Run, error) { return Caller(c).Find(c.String("loop-id")) }
