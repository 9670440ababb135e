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

	"github.com/ralph/ralph/internal/sys/files"
)

// A LedgerRecord is an entry, stamped with the job and scope that added it.
type LedgerRecord[T any] struct {
	Job   int    `json:"job"`
	Scope string `json:"scope"`
	Entry T      `json:"entry"`
}

// A Ledger holds the records of one kind, for all the scopes of a run. Records
// are only ever added, each in a file of its own. So a crash loses none, and a
// rewind need only move the later ones aside.
type Ledger[T any] struct {
	dir string
	run Context
}

// OpenLedger returns the ledger of that name under run.RunDir.
func OpenLedger[T any](run Context, name string) Ledger[T] {
	return Ledger[T]{dir: filepath.Join(ledgersDir(run.RunDir), name), run: run}
}

func ledgersDir(runDir string) string { return filepath.Join(runDir, "ledger") }

// Add appends entries. Several processes may do so at once.
func (l Ledger[T]) Add(entries ...T) error {
	for _, entry := range entries {
		if err := l.add(entry); err != nil {
			return err
		}
	}
	return nil
}

func (l Ledger[T]) add(entry T) error {
	raw, err := json.Marshal(LedgerRecord[T]{Job: l.run.Job, Scope: l.run.Scope, Entry: entry})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(l.dir, 0o755); err != nil {
		return err
	}
	unlock, err := files.Lock(filepath.Join(l.dir, "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	paths, err := recordFiles(l.dir)
	if err != nil {
		return err
	}
	return files.Replace(filepath.Join(l.dir, nextName(paths)), raw, 0o644)
}

func nextName(paths []string) string {
	last := 0
	if len(paths) > 0 {
		last, _ = strconv.Atoi(strings.TrimSuffix(filepath.Base(paths[len(paths)-1]), ".json"))
	}
	return fmt.Sprintf("%08d.json", last+1)
}

// Records returns every record, oldest first.
func (l Ledger[T]) Records() ([]LedgerRecord[T], error) {
	paths, err := recordFiles(l.dir)
	if err != nil {
		return nil, err
	}
	records := make([]LedgerRecord[T], 0, len(paths))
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

func readRecord[T any](path string) (LedgerRecord[T], error) {
	var record LedgerRecord[T]
	raw, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal(raw, &record); err != nil {
		return record, fmt.Errorf("%s is damaged; move it away to go on without it: %w", path, err)
	}
	return record, nil
}

// RewindLedgers sets aside, under runDir/rewound, the records of every job after
// lastJob. No helper may be running. It is safe to repeat.
func RewindLedgers(runDir string, lastJob int) error {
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
	ledgers, err := os.ReadDir(ledgersDir(runDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, ledger := range ledgers {
		from, to := filepath.Join(ledgersDir(runDir), ledger.Name()), filepath.Join(runDir, "rewound", ledger.Name())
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
