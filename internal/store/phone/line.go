// Package phone stores what ralph has told a phone, how far it has read the
// replies, and which chats are paired.
package phone

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// A Line is the path of the folder that a project keeps for one topic or bot.
type Line string

// LineTo returns the one for an address, which may be secret. It creates nothing.
func LineTo(checkout *workspace.Workspace, address string) Line {
	sum := sha256.Sum256([]byte(address))
	return Line(filepath.Join(checkout.State, "phone", hex.EncodeToString(sum[:8])))
}

func (l Line) path(name string) string { return filepath.Join(string(l), name) }

// Hold waits until no other process reads the replies, or ctx ends.
func (l Line) Hold(ctx context.Context) (release func(), _ error) {
	return l.lock(ctx, "reader", 250*time.Millisecond)
}

func (l Line) lock(ctx context.Context, name string, retry time.Duration) (release func(), _ error) {
	if err := os.MkdirAll(string(l), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(l.path(name))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// Cursor says how far the replies have been read, or is "". One of many days ago
// is dropped, since after a silent week Telegram numbers them anew.
func (l Line) Cursor() string {
	const lifetime = 6 * 24 * time.Hour
	if info, err := os.Stat(l.path("cursor")); err != nil || time.Since(info.ModTime()) > lifetime {
		return ""
	}
	cursor, _ := os.ReadFile(l.path("cursor"))
	return string(cursor)
}

// SetCursor is for the process that holds the line.
func (l Line) SetCursor(cursor string) error {
	return files.Replace(l.path("cursor"), []byte(cursor), 0o600)
}

// Horizon is the age at which an ending is news no more.
const Horizon = 7 * 24 * time.Hour

// A Record is what has been told on a line.
type Record struct {
	// Since is when the line was first used.
	Since time.Time `json:"since"`
	// Told holds when each piece of news was dealt with, by its key.
	Told map[string]time.Time `json:"told"`
	// Tickets holds the question that each code stands for.
	Tickets map[string]string `json:"tickets"`
}

// Read waits for nobody. A record that is missing or damaged is an empty one.
func (l Line) Read() *Record {
	r := &Record{}
	if files.ReadJSON(l.path("told.json"), r) != nil || r.Told == nil || r.Tickets == nil {
		return &Record{Told: map[string]time.Time{}, Tickets: map[string]string{}}
	}
	return r
}

// Telling waits until no other process sends news, or ctx ends.
func (l Line) Telling(ctx context.Context) (release func(), _ error) {
	return l.lock(ctx, "teller", 10*time.Millisecond)
}

// Write is for the process that is telling. It forgets what is long past the horizon.
func (l Line) Write(r *Record) error {
	old := func(at time.Time) bool { return time.Since(at) > 2*Horizon }
	maps.DeleteFunc(r.Tickets, func(_, ticket string) bool { return !r.Told[ticket].IsZero() && old(r.Told[ticket]) })
	maps.DeleteFunc(r.Told, func(_ string, at time.Time) bool { return old(at) })
	return files.ReplaceJSON(l.path("told.json"), r)
}
