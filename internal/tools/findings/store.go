package findings

import "github.com/ralph/ralph/internal/store/job"

// A Store holds the reviews of a run, by name.
type Store struct{ ledger job.Ledger[filed] }

type filed struct {
	Review string `json:"review"`
	Entry
}

// Open returns the reviews of a run.
func Open(run job.Context) Store { return Store{job.OpenLedger[filed](run, "findings")} }

// Load returns a review. One that nothing has happened to is empty.
func (s Store) Load(name string) (*Review, error) {
	reviews, err := s.All()
	for _, review := range reviews {
		if review.Name == name {
			return review, err
		}
	}
	return &Review{Name: name}, err
}

// All returns every review, in the order in which they began.
func (s Store) All() ([]*Review, error) {
	records, err := s.ledger.Records()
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

// Add files an entry and returns the review after it.
func (s Store) Add(name string, entry Entry) (*Review, error) {
	if err := s.ledger.Add(filed{name, entry}); err != nil {
		return nil, err
	}
	return s.Load(name)
}
