package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
)

// stampLayout ends every run's id, so that ids sort by age.
const stampLayout = "20060102-150405"

// A Run is the private folder of one run.
type Run struct {
	ID  string
	Dir string
}

// NewRun makes the folder of a run, named name-DATE-TIME. The caller holds the lock.
func (w *Workspace) NewRun(name string, now time.Time) (Run, error) {
	if all := w.allRuns(); len(all) > 0 {
		if last, err := time.Parse(stampLayout, all[0].stamp()); err == nil && last.Add(time.Second).After(now) {
			now = last.Add(time.Second)
		}
	}
	run := w.runNamed(name + "-" + now.UTC().Format(stampLayout))
	if err := run.makeFolders(); err != nil {
		return run, err
	}
	return run, run.SetPrefix(w.prefix())
}

func (w *Workspace) runsDir() string { return filepath.Join(w.State, "runs") }

func (w *Workspace) runNamed(id string) Run { return Run{ID: id, Dir: filepath.Join(w.runsDir(), id)} }

func (r Run) makeFolders() error { return os.MkdirAll(filepath.Join(r.Dir, "jobs"), 0o700) }

// prefix returns the workspace's path from the top of its working tree. All the
// workspaces of a tree share one folder of runs.
func (w *Workspace) prefix() string {
	if w.Repo == nil || w.State == w.Path(gitlessState) {
		return ""
	}
	return w.Repo.Prefix
}

func (r Run) prefixFile() string { return filepath.Join(r.Dir, "prefix") }

// SetPrefix says where the run's workspace is, from the top of its working tree.
func (r Run) SetPrefix(prefix string) error {
	return files.Replace(r.prefixFile(), []byte(prefix), 0o600)
}

// Prefix returns that.
func (r Run) Prefix() string {
	prefix, _ := os.ReadFile(r.prefixFile())
	return string(prefix)
}

// Of returns the workspace that a run of this working tree was started in.
func (w *Workspace) Of(r Run) (*Workspace, error) {
	if r.Prefix() == w.prefix() {
		return w, nil
	}
	return Open(filepath.Join(w.Repo.Top, r.Prefix()))
}

func (w *Workspace) allRuns() []Run {
	entries, _ := os.ReadDir(w.runsDir())
	runs := make([]Run, len(entries))
	for i, entry := range entries {
		runs[i] = w.runNamed(entry.Name())
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.Compare(a) })
	return runs
}

// Runs lists the runs of the working tree, newest first.
func (w *Workspace) Runs() []Run {
	return slices.DeleteFunc(w.allRuns(), func(r Run) bool { return !files.Exists(r.Journal()) })
}

// Compare orders runs from old to new.
func (r Run) Compare(other Run) int { return cmp.Compare(r.stamp(), other.stamp()) }

func (r Run) stamp() string { return r.ID[max(0, len(r.ID)-len(stampLayout)):] }

// Journal returns the path of the run's journal.
func (r Run) Journal() string { return filepath.Join(r.Dir, "journal.jsonl") }

// ConsoleLog returns the path of what the run printed in the background.
func (r Run) ConsoleLog() string { return filepath.Join(r.Dir, "console.log") }

// Inbox holds what people have sent to the run.
func (r Run) Inbox() journal.Inbox { return journal.Inbox(filepath.Join(r.Dir, "inbox")) }

// EventsFile returns the run's events file, relative to the root.
func (r Run) EventsFile() string { return ".ralph/events-" + r.stamp() + ".jsonl" }

// Refs returns the folder of the run's private git refs.
func (r Run) Refs() string { return "refs/ralph/" + r.ID }

// Vault returns the folder of the run's copies of files that stay out of git.
func (r Run) Vault() string { return filepath.Join(r.Dir, "vault") }

// JobFile returns the path of one of a job's files, such as "prompt" or "stderr".
func (r Run) JobFile(number int, kind string) string { return job.File(r.Dir, number, kind) }

// OutputFile returns the path of a job's raw output. Its name tells how to read it.
func (r Run) OutputFile(job int, format stream.Format) string {
	return r.JobFile(job, string(format)+".stdout")
}

// FindOutput returns a job's raw output and its format, if the job has any.
func (r Run) FindOutput(job int) (path string, format stream.Format, found bool) {
	for _, format := range stream.Formats() {
		if path := r.OutputFile(job, format); files.Exists(path) {
			return path, format, true
		}
	}
	return "", "", false
}
