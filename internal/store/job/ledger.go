package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/sys/files"
)

// A Record is an entry, stamped with the job and scope that added it.
type Record[T any] struct {
	Job   int    `json:"job"`
	Scope string `json:"scope"`
	Entry T      `json:"entry"`
}

// A Book holds the records of one kind, for all the scopes of a run.
type Book[T any] struct {
	dir string
	run Context
}

// Open returns the book of that name under run.RunDir.
func Open[T any](run Context, name string) Book[T] {
	return Book[T]{dir: filepath.Join(booksDir(run.RunDir), name), run: run}
}

func booksDir(runDir string) string { return filepath.Join(runDir, "ledger") }

// Add appends an entry. Several processes may do so at once.
func (b Book[T]) Add(entry T) error {
	raw, err := json.Marshal(Record[T]{Job: b.run.Job, Scope: b.run.Scope, Entry: entry})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(b.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", b.dir, err)
	}
	defer lock.Close()
	paths, err := recordFiles(b.dir)
	if err != nil {
		return err
	}
	return files.Replace(filepath.Join(b.dir, nextName(paths)), raw, 0o644)
}

func nextName(paths []string) string {
	last := 0
	if len(paths) > 0 {
		last, _ = strconv.Atoi(strings.TrimSuffix(filepath.Base(paths[len(paths)-1]), ".json"))
	}
	return fmt.Sprintf("%08d.json", last+1)
}

// Records returns every record, oldest first.
func (b Book[T]) Records() ([]Record[T], error) {
	paths, err := recordFiles(b.dir)
	if err != nil {
		return nil, err
	}
	records := make([]Record[T], 0, len(paths))
	for _, path := range paths {
		record, err := readRecord[T](path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // withdrawn since it was listed
		}
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

func recordFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func readRecord[T any](path string) (Record[T], error) {
	var record Record[T]
	raw, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal(raw, &record); err != nil {
		return record, fmt.Errorf("%s is damaged; move it away to go on without it: %w", path, err)
	}
	return record, nil
}

// Rewind sets aside, under runDir/rewound, the records of every job after
// lastJob. No helper may be running. It is safe to repeat.
func Rewind(runDir string, lastJob int) error {
	return setAside(runDir, func(job int) bool { return job > lastJob })
}

// Withdraw does the same for the earlier tries of a command that is about to
// be repeated, so that what it files counts once.
func Withdraw(runDir string, jobs []int) error {
	if len(jobs) == 0 {
		return nil
	}
	return setAside(runDir, func(job int) bool { return slices.Contains(jobs, job) })
}

func setAside(runDir string, chosen func(job int) bool) error {
	books, err := os.ReadDir(booksDir(runDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, book := range books {
		from, to := filepath.Join(booksDir(runDir), book.Name()), filepath.Join(runDir, "rewound", book.Name())
		err = errors.Join(err, moveRecords(from, to, chosen))
	}
	return err
}

func moveRecords(from, to string, chosen func(job int) bool) error {
	paths, err := recordFiles(from)
	if err != nil {
		return err
	}
	for _, path := range paths {
		record, err := readRecord[json.RawMessage](path)
		if err == nil && chosen(record.Job) {
			err = moveRecord(path, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func moveRecord(path, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	taken, err := recordFiles(dir)
	if err != nil {
		return err
	}
	return os.Rename(path, filepath.Join(dir, nextName(taken)))
}
