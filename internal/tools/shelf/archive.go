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
	"github.com/ralph/ralph/internal/text/lazy"
)

// Archive saves text at path, or else as NAME-2.EXT and so on, and returns
// where. The only file that it replaces is this run's own unedited copy.
func Archive(text, path, runID string) (string, error) {
	body := strings.TrimRight(text, "\n") + "\n\n"
	content := body + stamp(wording(body), runID)
	extension := filepath.Ext(path)
	for n, place := 2, path; ; n++ {
		raw, err := os.ReadFile(place)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if old := files.Decode(raw); err != nil || replaceable(old, body, runID) {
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

// replaceable reports that old is this run's unedited copy. Outside a run, it must also say what body does.
func replaceable(old, body, runID string) bool {
	at := strings.LastIndex(old, stampStart)
	if at < 0 {
		return false
	}
	was, last := old[:at], old[at:]
	// Earlier releases summed the text as it stood.
	unedited := last == stamp(wording(was), runID) || last == stamp(was, runID)
	return unedited && (runID != "" || wording(was) == wording(body))
}

// layout matches spacing, and the rule under a table's head.
var layout = lazy.Compile(`\s+|-{3,}`)

// wording leaves out what a formatter changes, since a commit hook may run one on the copy.
func wording(text string) string { return layout().ReplaceAllString(text, "") }
