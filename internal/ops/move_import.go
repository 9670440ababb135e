package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// Imported describes a run that has come from another clone.
type Imported struct {
	Run Run
	// Already says that the file had been imported before, and that nothing was done.
	Already bool
	// Branch is the run's, and Next the command that goes on with it.
	Branch, Next string
	Omissions
	Notices []string
}

// Import takes in a run that [Run.Export] wrote. It runs nothing, and overwrites nothing.
func (c Caller) Import(ctx context.Context, file string) (Imported, error) {
	checkout, err := c.checkoutTo("import a run")
	if err != nil {
		return Imported{}, err
	} else if checkout.Repo == nil {
		return Imported{}, errors.New("this is not a git repository; import a run in a clone of its project")
	}
	imported, err := c.importInto(ctx, checkout, files.From(c.Dir, file))
	if err != nil {
		err = fmt.Errorf("cannot import %s: %w", file, err)
	}
	return imported, err
}

func (c Caller) importInto(ctx context.Context, checkout *workspace.Workspace, file string) (Imported, error) {
	p, err := parcel.Read(checkout.Repo, file)
	if err != nil {
		return Imported{}, err
	}
	defer p.Close()
	if err := checkEntry(checkout, p); err != nil {
		return Imported{}, err
	}
	arrived, err := p.Import(ctx, checkout)
	if err != nil {
		return Imported{}, err
	}
	run := Run{Run: arrived.Run, Workspace: arrived.Workspace, caller: c, named: true}
	imported := Imported{Run: run, Already: arrived.Already, Branch: p.Trees[0].Branch, Omissions: p.Omissions, Notices: arrived.Notices}
	imported.Secrets = arrived.Secrets
	if err := errors.Join(adoptEntry(checkout, p, run, arrived.Already), run.adoptClaim(p, arrived.Already)); err != nil {
		return imported, err
	}
	if copied := run.Workspace.Parallel; !arrived.Already && (copied == nil || copied.Present()) {
		if _, err := run.saveReport(); err != nil {
			return imported, err
		}
	}
	imported.Next, err = run.nextAfterImport(checkout)
	return imported, err
}

func (r Run) adoptClaim(p *parcel.Parcel, already bool) error {
	claim, _ := p.Extra(claimExtra)
	if already || len(claim) == 0 {
		return nil
	}
	branch, err := r.pullBranch()
	if err != nil || branch == "" {
		return err
	}
	return delivery.UnpackClaim(r.Workspace.Repo, branch, claim)
}

// nextAfterImport names the run where a bare command would mean another.
func (r Run) nextAfterImport(checkout *workspace.Workspace) (string, error) {
	status, err := r.Status(time.Now())
	if err != nil {
		return "", err
	}
	next := status.Next
	if latest, _ := checkout.Latest(); r.Workspace.Parallel == nil && latest.ID != r.ID {
		for _, command := range []string{"ralph run --continue", "ralph answer", "ralph report"} {
			next = strings.ReplaceAll(next, command, command+" --loop-id "+r.ID)
		}
	}
	return next, nil
}
