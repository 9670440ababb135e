// Package attempt keeps the record of a run's attempts as copilot-omni's tools
// read it: a folder iteration-N for each, and a log with a line for each step.
package attempt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/plain"
)

const prefix = "iteration-"

// An Attempt is one go at a story, numbered from 0.
type Attempt struct {
	Number int    `json:"n"`
	Dir    string `json:"dir"`
}

// Begin makes the first attempt's folder that root does not have yet.
func Begin(root string) (Attempt, error) {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return Attempt{}, err
	}
	for n := 0; ; n++ {
		a := Attempt{n, filepath.Join(root, prefix+strconv.Itoa(n))}
		if err := os.Mkdir(a.Dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return a, err
		}
	}
}

// At returns the attempt of a folder that Begin made.
func At(dir string) (Attempt, error) {
	digits, found := strings.CutPrefix(filepath.Base(dir), prefix)
	n, err := strconv.Atoi(digits)
	if !found || err != nil {
		return Attempt{}, fmt.Errorf("%s is not an attempt's folder: give the dir that `ralph tools attempt begin` printed", dir)
	}
	return Attempt{n, dir}, nil
}

// Log adds one line to the log at path, however many the note has.
func (a Attempt) Log(path, step, note string, now time.Time) error {
	line := fmt.Sprintf("%s iteration=%d step=%s note=%s", stamp(now), a.Number, step, note)
	return files.AppendLines(path, []byte(strings.Join(strings.Fields(plain.Text(line)), " ")), 0o644)
}

// End writes the attempt's status.json.
func (a Attempt) End(story, verdict string, now time.Time) error {
	const status = `{"iteration": %d, "story": %s, "verdict": %s, "state": "done", "ended_at": "%s"}` + "\n"
	text := fmt.Appendf(nil, status, a.Number, quote(story), quote(verdict), stamp(now))
	return files.Replace(filepath.Join(a.Dir, "status.json"), text, 0o644)
}

func stamp(now time.Time) string { return now.UTC().Format(time.RFC3339) }

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return quoted
}
