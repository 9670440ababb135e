package ops

import (
	"errors"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/prove"
)

// A TestChange names tests, globs or files of test settings that are changed on purpose.
type TestChange struct {
	Names []string `json:"names"`
	Why   string   `json:"why,omitempty"`
	// Run is as [Caller.Find] takes it. An agent's declaration belongs to its turn.
	Run string `json:"run,omitempty"`
}

// Declarations returns one for each name, or says what the change lacks.
func (t TestChange) Declarations() ([]job.Declaration, error) {
	if strings.TrimSpace(t.Why) == "" {
		return nil, errors.New("the reason is missing: say with --why what asks for the change")
	}
	return t.approvedBy("")
}

func (t TestChange) approvedBy(by string) ([]job.Declaration, error) {
	list := make([]job.Declaration, len(t.Names))
	for i, name := range t.Names {
		list[i] = job.Declaration{Name: strings.TrimSpace(name), Why: strings.TrimSpace(t.Why), By: by}
	}
	if len(list) == 0 || slices.ContainsFunc(list, func(d job.Declaration) bool { return d.Name == "" }) {
		return nil, errors.New("a name is missing: give a test, a glob or a file of test settings")
	}
	return list, nil
}

// DeclareTests tells a run that tests change, and why. It approves nothing.
func (c Caller) DeclareTests(t TestChange) error {
	list, err := t.Declarations()
	if err != nil {
		return err
	}
	if c.IsAgent() {
		outbox.Relink(c.Job.Outbox, c.Job.Contract)
		return outbox.Declare(c.Job.Outbox, list...)
	}
	run, err := c.Find(t.Run)
	if noRunAtAll(err) {
		return errors.New("there is no run to tell: declare it in a commit's trailer, as `Test-Change: NAME: WHY`")
	} else if err != nil {
		return err
	}
	return run.declarations().Add(list...)
}

// UnknownTests picks the names in an agent's declaration that seem to stand for nothing.
func (c Caller) UnknownTests(t TestChange) []string {
	bases := outbox.ReadContract(c.Job.Contract).Bases
	if len(bases) == 0 {
		return nil
	}
	bases = append(bases, "HEAD")
	repo, err := git.Open(c.Job.Root)
	return lists.Filter(t.Names, func(name string) bool { return err == nil && prove.IsUnknown(repo, bases, strings.TrimSpace(name)) })
}

// ApproveTests gives a person's approval to whatever a run changes in these tests.
func (c Caller) ApproveTests(t TestChange) error {
	run, err := c.findTo("approve a change to a test", t.Run)
	if noRunAtAll(err) {
		return errors.New("there is no run to tell: approve it with `ralph prove --allow NAME`")
	} else if err != nil {
		return err
	}
	list, err := t.approvedBy(job.ByPerson)
	if err != nil {
		return err
	}
	return run.declarations().Add(list...)
}

func (r Run) declarations() job.Ledger[job.Declaration] {
	return job.Declarations(job.Context{RunID: r.ID, RunDir: r.Dir})
}
