package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A Log is a file that holds output of a job.
type Log struct {
	Path   string
	Format stream.Format
	Stderr bool
	// Gate is the number of the gate that wrote it, from 1, or else 0.
	Gate int
}

// Logs lists the files that a job has opened so far, in the order to read them.
func Logs(run workspace.Run, job int) (logs []Log) {
	if path, format, found := run.FindOutput(job); found {
		logs = []Log{{Path: path, Format: format}}
		if _, err := os.Stat(run.JobFile(job, "stderr")); err == nil {
			logs = append(logs, Log{Path: run.JobFile(job, "stderr"), Format: stream.Plain, Stderr: true})
		}
		return logs
	}
	for gate := 1; ; gate++ {
		path := run.JobFile(job, fmt.Sprintf("gate-%d", gate))
		if _, err := os.Stat(path); err != nil {
			return logs
		}
		logs = append(logs, Log{Path: path, Format: stream.Plain, Gate: gate})
	}
}

// A Tail reads a log from where it left off.
type Tail struct {
	Path string
	// Most, if above 0, bounds one read. Of more than that it takes the last whole lines.
	Most int64

	offset int64
	// torn is set while the rest of a line that was skipped into is still to come.
	torn bool
}

// CopyNew copies what the log has gained. One that is gone, as after `ralph clean`, has gained nothing.
func (t *Tail) CopyNew(w io.Writer) error {
	file, err := os.Open(t.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size <= t.offset {
		return err
	}
	if start := size - t.Most; t.Most > 0 && start > t.offset {
		t.offset, t.torn = start, true
	}
	gained := io.NewSectionReader(file, t.offset, size-t.offset)
	t.offset = size
	if !t.torn {
		_, err = io.Copy(w, gained)
		return err
	}
	text, err := io.ReadAll(gained)
	// The newline stays, to end whatever line w had begun before the gap.
	if end := bytes.IndexByte(text, '\n'); end >= 0 && err == nil {
		t.torn = false
		_, err = w.Write(text[end:])
	}
	return err
}
