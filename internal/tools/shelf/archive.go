package shelf

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Archive saves text at path, or else as NAME-2.EXT and so on, and returns
// where. The only file that it replaces is this run's own unedited copy.
func Archive(text, path, runID string) (string, error) {
	body := strings.TrimRight(text, "\n") + "\n\n"
	content := body + stamp(body, runID)
	extension := filepath.Ext(path)
	for n, place := 2, path; ; n++ {
		raw, err := os.ReadFile(place)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if old := files.Decode(raw); err != nil || old == content || runID != "" && stampedBy(old, runID) {
			return place, files.Replace(place, []byte(content), 0o644)
		}
		place = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), n, extension)
	}
}

const stampStart = "<!-- Archived by ralph: "

// stamp is the last line of a copy. Its sum shows whether anyone has edited it.
func stamp(body, runID string) string {
	return fmt.Sprintf("%s%.8x -->\n", stampStart, sha256.Sum256([]byte(runID+"\n"+body)))
}

func stampedBy(content, runID string) bool {
	at := strings.LastIndex(content, stampStart)
	return at >= 0 && content[at:] == stamp(content[:at], runID)
}
