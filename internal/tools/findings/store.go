package findings

import (
	"bytes"
	"encoding/json"

	"github.com/ralph/ralph/internal/store/job"
)

// A Store holds the reviews of a run, by name.
type Store struct{ book job.Book[filed] }

type filed struct {
	Review string `json:"review"`
	Entry
}

// Open returns the reviews of a run.
func Open(run job.Context) Store { return Store{job.Open[filed](run, "findings")} }

// Load returns a review. One that nothing has happened to is empty.
func (s Store) Load(name string) (*Review, error) {
	entries, err := s.entries(name)
	review := &Review{Name: name}
	for _, entry := range entries {
		review.apply(entry)
	}
	return review, err
}

// All returns every review, in the order in which they began.
func (s Store) All() ([]*Review, error) {
	records, err := s.book.Records()
	var reviews []*Review
	byName := map[string]*Review{}
	for _, record := range records {
		name := record.Entry.Review
		if byName[name] == nil {
			byName[name] = &Review{Name: name}
			reviews = append(reviews, byName[name])
		}
		byName[name].apply(record.Entry.Entry)
	}
	return reviews, err
}

// Add files an entry and returns the review after it. An entry equal to the
// last is a command repeated after a crash, and is not counted twice.
func (s Store) Add(name string, entry Entry) (*Review, error) {
	entries, err := s.entries(name)
	if err == nil && (len(entries) == 0 || !same(entries[len(entries)-1], entry)) {
		err = s.book.Add(filed{name, entry})
	}
	if err != nil {
		return nil, err
	}
	return s.Load(name)
}

func (s Store) entries(name string) ([]Entry, error) {
	records, err := s.book.Records()
	var entries []Entry
	for _, record := range records {
		if record.Entry.Review == name {
			entries = append(entries, record.Entry.Entry)
		}
	}
	return entries, err
}

func same(a, b Entry) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
