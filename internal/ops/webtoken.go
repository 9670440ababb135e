package ops

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// WebToken returns the secret that lets a browser act for the person in this
// checkout. It is kept, so that open pages outlast a restart of their server.
func (c Caller) WebToken() (string, error) {
	checkout, err := c.checkoutTo("serve the web pages")
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.MkdirAll(checkout.State, 0o700), checkout.HideRuntimeFiles()); err != nil {
		return "", err
	}
	path := filepath.Join(checkout.State, "web-token")
	unlock, err := files.Lock(path + ".flock")
	if err != nil {
		return "", err
	}
	defer unlock()
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	kept, fresh := strings.TrimSpace(string(raw)), rand.Text()
	if len(kept) >= len(fresh) {
		return kept, nil
	}
	return fresh, files.Replace(path, []byte(fresh+"\n"), 0o600)
}
