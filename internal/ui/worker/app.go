// Package worker is the command line of ralph-worker.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
)

// Flags are what a worker is started with.
type Flags struct {
	Server  string
	Remotes []string
	Jobs    int
}

// Actions are given by main, which alone may link Temporal's SDK.
type Actions struct {
	// Work lets its turns end once drain has, and cuts them short once interrupt has.
	Work func(drain, interrupt context.Context, f Flags) error
	// Link serves the ralph that has started this process.
	Link func(context.Context) error
}

const description = `It runs the ralph beside it, with this machine's agent logins and forge token.
Whoever can push to an allowed remote and reach Temporal can run commands here.
TEMPORAL_NAMESPACE, TEMPORAL_API_KEY, TEMPORAL_TLS* and temporal.toml apply.
TERM or Ctrl-C lets the running turns end; a second one interrupts them.`

// Run obeys a command line.
func Run(version string, do Actions, args []string) error {
	return NewApp(version, do).Run(spreadRemotes(args))
}

// spreadRemotes repeats --allow-remote for each further word after its value, since the
// library gives a flag only one. A word anywhere else is still refused, and so allows nothing.
func spreadRemotes(args []string) (spread []string) {
	const flag = "--allow-remote"
	for _, arg := range args {
		if n := len(spread); n >= 2 && spread[n-2] == flag && !strings.HasPrefix(arg, "-") {
			spread = append(spread, flag)
		}
		spread = append(spread, arg)
	}
	return spread
}

// NewApp returns the commands and flags.
func NewApp(version string, do Actions) *cli.App {
	return &cli.App{
		Name:                      "ralph-worker",
		Usage:                     "work on the entries of `ralph queue run --temporal`",
		UsageText:                 "ralph-worker --temporal HOST:PORT --allow-remote URL... [--jobs N]",
		Description:               description,
		Version:                   version,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              func(_ *cli.Context, err error, _ bool) error { return usage(err) },
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "temporal", Usage: "take work from the Temporal server at `HOST:PORT`"},
			&cli.StringSliceFlag{Name: "allow-remote", Usage: "work for the state remote at `URL`, or open pull requests there"},
			&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Value: 1, Usage: "work on `N` entries at a time"},
		},
		Action: func(c *cli.Context) error {
			f, err := flagsOf(c)
			if err != nil {
				return usage(err)
			}
			drain, interrupt := onSignals(c.Context)
			return do.Work(drain, interrupt, f)
		},
		Commands: []*cli.Command{{Name: "link", Hidden: true, Action: func(c *cli.Context) error { return do.Link(c.Context) }}},
	}
}

func usage(err error) error { return fmt.Errorf("%w; see `ralph-worker --help`", err) }

func flagsOf(c *cli.Context) (Flags, error) {
	switch f := (Flags{c.String("temporal"), c.StringSlice("allow-remote"), c.Int("jobs")}); {
	case c.Args().Present():
		return f, fmt.Errorf("%q is no flag, and a remote must follow --allow-remote", c.Args().First())
	case f.Server == "":
		return f, errors.New("name the server with --temporal HOST:PORT")
	case len(f.Remotes) == 0:
		return f, errors.New("name at least one remote with --allow-remote URL")
	case f.Jobs < 1:
		return f, fmt.Errorf("--jobs takes a number from 1 up, not %d", f.Jobs)
	default:
		return f, nil
	}
}

// onSignals ends one context at the first signal, and the other at the second.
func onSignals(ctx context.Context) (first, second context.Context) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	first, drain := context.WithCancel(ctx)
	second, interrupt := context.WithCancel(ctx)
	go func() {
		<-signals
		drain()
		slog.Info("draining: the running turns may end, unless another signal comes")
		<-signals
		interrupt()
	}()
	return first, second
}
