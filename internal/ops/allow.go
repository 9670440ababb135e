package ops

import (
	"errors"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/store/job"
)

// Allow gives a person's approval to the change of a test that has the digest,
// and so to no later edit of it.
func (r Run) Allow(digest string) (job.TestChange, error) {
	if err := r.permit("approve a change to a test"); err != nil {
		return job.TestChange{}, err
	}
	status, err := r.Status(time.Now())
	if err != nil {
		return job.TestChange{}, err
	}
	at := slices.IndexFunc(status.TestChanges, func(c job.TestChange) bool { return c.Digest == digest })
	if at < 0 || digest == "" {
		return job.TestChange{}, errors.New("the test has changed again since you saw it; look at it as it is now")
	}
	change := status.TestChanges[at]
	return change, r.declarations().Add(job.Declaration{Name: change.Name, Why: change.Why, By: job.ByPerson, Digest: digest})
}

// Allowed tells by their digests the changes that a person has approved. The run's next proof takes them in.
func (r Run) Allowed() (map[string]bool, error) {
	records, err := r.declarations().Records()
	allowed := map[string]bool{}
	for _, record := range records {
		if d := record.Entry; d.By == job.ByPerson && d.Digest != "" {
			allowed[d.Digest] = true
		}
	}
	return allowed, err
}
