// Command ralph-worker works on the entries of queues that `ralph queue run --temporal` has submitted.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/ralph/ralph/internal/engine/temporal"
	"github.com/ralph/ralph/internal/sys/build"
	"github.com/ralph/ralph/internal/ui/worker"
)

// release is set by the linker in a release build.
var release string

func main() {
	version := build.Version(release)
	do := worker.Actions{
		Work: func(drain, interrupt context.Context, f worker.Flags) error {
			w := temporal.Worker{Server: f.Server, Remotes: f.Remotes, Jobs: f.Jobs, Version: version, Log: slog.Default()}
			return w.Run(drain, interrupt)
		},
		Link: func(ctx context.Context) error { return temporal.ServeLink(ctx, os.Stdin, os.Stdout) },
	}
	if err := worker.Run(version, do, os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "ralph-worker:", err)
		os.Exit(1)
	}
}
