package ops

import (
	"context"
	"fmt"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Omissions say what of the user's stayed behind when a run was packed.
type Omissions = parcel.Omissions

// Exported describes the file that a run was written to.
type Exported struct {
	Bytes int64
	Omissions
}

// claimExtra lets the other clone push the run's branch.
const claimExtra = "claim.json"

// Export writes the run to a file, from which another clone can go on with it. The run stays
// here too. Include holds globs of the user's own files that are to go along, secrets and all.
func (r Run) Export(ctx context.Context, file string, include []string) (Exported, error) {
	if err := r.caller.permit("export a run", r.Workspace); err != nil {
		return Exported{}, err
	}
	file = files.From(r.caller.Dir, file)
	if err := parcel.MayWrite(file, r.ID); err != nil {
		return Exported{}, err
	}
	release, err := r.holdStill(ctx)
	if err != nil {
		return Exported{}, err
	}
	defer release()
	packer := parcel.Packer{Include: include}
	defer packer.Close()
	packed, err := r.pack(&packer)
	if err != nil {
		return Exported{}, err
	}
	size, err := packer.Write(packed, file)
	if err != nil {
		return Exported{}, fmt.Errorf("the run cannot move: %w", err)
	}
	return Exported{size, packed.Omissions}, packer.Depart(packed)
}

// holdStill keeps the run from starting, and closes a session of it that was killed.
func (r Run) holdStill(ctx context.Context) (release func(), _ error) {
	w := r.Workspace
	if r.Live() {
		return nil, fmt.Errorf("the run %s is at work; stop it first with `ralph stop%s`, and wait for it to end", r.ID, workspace.Selector(r.ID))
	} else if w.Repo == nil || w.Parallel != nil && !w.Parallel.Present() {
		return func() {}, nil
	}
	lock, err := w.Lock(ctx, false)
	if err != nil {
		return nil, err
	}
	if err := r.mend(lock); err != nil {
		lock.Release()
		return nil, err
	}
	return lock.Release, nil
}

func (r Run) mend(lock *workspace.Lock) error {
	if past, err := r.load(nil); err != nil || past.Loop.Status().Ending != nil {
		return err
	}
	s, err := session.Open(r.Workspace, lock, r.Run, unwatched{}) // nothing runs, and its notices are in the journal
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Mend()
}

func (r Run) pack(packer *parcel.Packer) (parcel.Packed, error) {
	extra, err := r.entryFiles()
	if err != nil {
		return parcel.Packed{}, err
	}
	if branch, err := r.pullBranch(); err != nil {
		return parcel.Packed{}, err
	} else if branch != "" && r.Workspace.Repo != nil {
		if extra[claimExtra], err = delivery.PackClaim(r.Workspace.Repo, branch); err != nil {
			return parcel.Packed{}, err
		}
	}
	packed, err := packer.Pack(r.Workspace, r.Run, parcel.Extra{Files: extra})
	if err != nil {
		return packed, err
	}
	exposed, err := packer.Exposed()
	if len(exposed) > 0 {
		err = fmt.Errorf("the run's commits hold a secret of yours, in %s, and a commit cannot be masked; to export it all the same, add --include %s",
			phrase.Paths(exposed), r.Workspace.Repo.Relative(files.From(r.Workspace.Repo.Top, exposed[0])))
	}
	return packed, err
}

// pullBranch returns the branch that ralph may have claimed for the run, or "".
func (r Run) pullBranch() (string, error) {
	if p := r.Workspace.Parallel; p != nil {
		return p.Branch(), nil
	}
	past, err := r.load(nil)
	if err != nil {
		return "", err
	}
	return past.Setup.Flags.Pull, nil
}
