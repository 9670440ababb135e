package depot

import (
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
)

// Mail is the submitter's inbox of a run that is away. A message stays in it until
// the [State] says that it was heard. The journal takes each name once.
type Mail struct {
	Trip     int                      `json:"trip"`
	Messages map[string]journal.Input `json:"messages"`
}

// Mail reads some that has been fetched.
func (d Depot) Mail(commit string) (m Mail, err error) {
	err = d.read(commit, mailRef, &m)
	return m, err
}

// PrepareMail returns the swap that puts mail in place of earlier mail, or of "".
func (d Depot) PrepareMail(id string, m Mail, over string) (git.Swap, error) {
	return d.prepare(id, mailRef, over, m)
}
