package host

import (
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/statcache"
)

// configEdits names, once each, the configuration files that have changed since
// the run froze them. The change has no effect, but the user should know of it:
// an agent may have tried to raise its own budget.
func (h *Host) configEdits() (notices []string) {
	for _, file := range h.workflow().Sources.Files {
		if h.edits[file.Name] || strings.HasPrefix(file.Name, parts.Builtin) {
			continue
		}
		path, taken := h.configPath(file.Name), time.Now()
		stamp, _ := statcache.Stat(path)
		if stamp == h.unedited[file] && stamp.Is(unix.S_IFREG) {
			continue
		}
		raw, err := os.ReadFile(path)
		if text := files.Decode(raw); err == nil && (string(raw) == file.Text || text == file.Text || config.Mask(text) == file.Text) {
			h.unedited[file] = stamp.Trusted(taken)
			continue
		}
		h.edits[file.Name] = true
		notices = append(notices, file.Name+" was edited or removed; the run goes on with the copy frozen in its journal")
	}
	return notices
}

func (h *Host) configPath(name string) string { return files.Expand(h.workspace.Home(), name) }
