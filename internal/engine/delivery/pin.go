package delivery

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// A pin is where a repository's token and branches have gone so far. The settings
// and the remote are within an agent's reach, so a change to them needs a person's word.
type pin struct {
	forge.Address
	Remote string `json:"remote"`
	// Detours is a digest, since a proxy's address may hold a password.
	Detours string `json:"detours"`
}

func pinOf(a forge.Address, remote git.Remote) (pin, error) {
	detours, err := remote.Detours()
	return pin{a, anonymous(remote.URL), digest(detours)}, err
}

func pinFile(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "ralph", "forge.json") }

func (p pin) check(repo *git.Repo) error {
	before := p
	if err := load(pinFile(repo), &before); err != nil || before == p {
		return err
	}
	return before.differs(p, repo)
}

func (p pin) differs(now pin, repo *git.Repo) error {
	change := "the http or url settings in this repository's git config have changed"
	switch {
	case p.Address != now.Address:
		change = fmt.Sprintf("pull requests went to %s (%s), and would now go to %s (%s)", p.Address, p.Kind, now.Address, now.Kind)
	case p.Remote != now.Remote:
		change = fmt.Sprintf("the remote was %s, and is now %s", p.Remote, now.Remote)
	}
	return fmt.Errorf("%s. An agent may have done that, so no token was sent.\nUndo the change, or if it is yours, delete %s", change, pinFile(repo))
}

func (p pin) save(repo *git.Repo) error {
	if files.Exists(pinFile(repo)) {
		return nil
	}
	return store(pinFile(repo), p)
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

// load leaves its value alone if there is no file.
func load(file string, into any) error {
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fmt.Errorf("%s is damaged (%w); mend it or delete it", file, err)
	}
	return nil
}

func store(file string, value any) error {
	raw, err := json.MarshalIndent(value, "", "  ")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700)); err != nil {
		return err
	}
	return files.Replace(file, append(raw, '\n'), 0o600)
}
