package temporal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
)

// A Worker takes entries from the queues whose state is on one of its remotes.
type Worker struct {
	// Server is HOST:PORT.
	Server  string
	Remotes []string
	Jobs    int
	// Version is this program's.
	Version string
	Log     *slog.Logger

	client             client.Client
	cache              fleet.Cache
	ralph, host, login string
	health             health
	// room holds a token for each running stretch.
	room                  chan struct{}
	draining, interrupted context.Context
}

// Run works until drain ends, and then until the running turns have. The end of interrupt cuts those short.
func (w *Worker) Run(drain, interrupt context.Context) error {
	remotes, err := w.prepare()
	if err != nil {
		return err
	}
	namespace, err := w.connect(drain)
	if drain.Err() != nil {
		return nil
	} else if err != nil {
		return fmt.Errorf("the Temporal server at %s: %w", w.Server, err)
	}
	defer w.client.Close()
	draining, fail := context.WithCancelCause(drain)
	defer fail(nil)
	w.room, w.draining, w.interrupted = make(chan struct{}, w.Jobs), draining, interrupt
	var polling sync.WaitGroup
	for _, remote := range remotes {
		polling.Go(func() { fail(w.poll(remote, fail)) })
	}
	w.Log.Info("waiting for work", "namespace", namespace, "jobs", w.Jobs, "cache", w.cache)
	polling.Wait()
	if drain.Err() != nil {
		return nil
	}
	return context.Cause(draining)
}

// connect gives a server that is restarting some time.
func (w *Worker) connect(ctx context.Context) (namespace string, err error) {
	err = backoff.RetryNotify(func() error {
		w.client, namespace, err = dial(ctx, w.Server, "", w.Log)
		return err
	}, backoff.WithContext(backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(time.Minute)), ctx), func(err error, _ time.Duration) {
		w.Log.Warn("trying again", "server", w.Server, "error", err)
	})
	return namespace, err
}

// prepare returns each remote once, however it is spelled.
func (w *Worker) prepare() (remotes map[string]depot.Address, err error) {
	remotes = map[string]depot.Address{}
	for i, text := range w.Remotes {
		remote, err := depot.ParseAddress(text, ".")
		if err == nil {
			err = remote.Check()
		}
		if err != nil {
			return nil, fmt.Errorf("--allow-remote: %w", err)
		}
		w.Remotes[i], remotes[remote.Key()] = string(remote), remote
	}
	if w.ralph, err = fleet.Sibling("ralph", w.Version); err != nil {
		return nil, err
	}
	host, hostErr := os.Hostname()
	home, homeErr := os.UserHomeDir()
	cache, cacheErr := os.UserCacheDir()
	if err := cmp.Or(hostErr, homeErr, cacheErr); err != nil {
		return nil, err
	}
	w.cache = fleet.Cache(filepath.Join(cache, "ralph", "worker"))
	w.host, w.login = host, fmt.Sprintf("%.6x", sha256.Sum256([]byte(host+":"+home)))
	return remotes, w.cache.Sweep()
}

// poll serves one remote's task queue until the worker has drained.
func (w *Worker) poll(remote depot.Address, fail func(error)) error {
	options := patientOptions()
	options.MaxConcurrentActivityExecutionSize, options.OnFatalError = w.Jobs, fail
	poller := worker.New(w.client, taskQueue(remote.Key()), options)
	registerWorkflows(poller)
	poller.RegisterActivityWithOptions(func(ctx context.Context, s fleet.Stretch) (fleet.Result, error) {
		return w.stretch(ctx, remote, s)
	}, activity.RegisterOptions{Name: stretchName})
	if err := poller.Start(); err != nil {
		return err
	}
	<-w.draining.Done()
	poller.Stop()
	return nil
}

func patientOptions() worker.Options {
	return worker.Options{
		MaxHeartbeatThrottleInterval: heartbeatTimeout / 3,
		StickyScheduleToStartTimeout: taskTimeout / 2,
		WorkerStopTimeout:            longestStretch,
		// On a busy machine, a second without a yield is no deadlock.
		DeadlockDetectionTimeout: time.Minute,
	}
}

type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
}

func registerWorkflows(r registry) {
	r.RegisterWorkflowWithOptions(runNight, workflow.RegisterOptions{Name: nightName})
	r.RegisterWorkflowWithOptions(runEntry, workflow.RegisterOptions{Name: entryName})
}

// enter shares the jobs among the remotes, in the order of arrival. It gives up soon, since another worker may be idle.
func (w *Worker) enter(ctx context.Context) bool {
	select {
	case w.room <- struct{}{}:
		return true
	case <-ctx.Done():
	case <-time.After(heartbeatTimeout):
	}
	return false
}

func (w *Worker) leave() { <-w.room }
