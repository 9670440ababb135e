package git

import (
	"slices"
	"strings"
)

// A Commit is one line of a log.
type Commit struct {
	Hash    string `json:"commit"`
	Subject string `json:"subject"`

	parents []string
	// authorship is the author and the author's date.
	authorship string
}

// Log lists the commits that tip has and the others lack, oldest first. Any of
// them may be "".
func (r *Repo) Log(tip string, others ...string) ([]Commit, error) {
	if tip == "" || slices.Contains(others, tip) {
		return nil, nil
	}
	out, err := r.git("rev-list", "--reverse", "--topo-order", "--encoding=UTF-8", "--format=%P%n%at %ae%n%s%x00").over(tip, others...).output()
	var commits []Commit
	for record := range strings.SplitSeq(out, "\x00\n") {
		if lines := strings.SplitN(record, "\n", 4); len(lines) == 4 {
			commits = append(commits, Commit{strings.TrimPrefix(lines[0], "commit "), lines[3], strings.Fields(lines[1]), lines[2]})
		}
	}
	return commits, err
}

func (c Commit) firstParent() string {
	if len(c.parents) == 0 {
		return ""
	}
	return c.parents[0]
}

func hasMerge(commits []Commit) bool {
	return slices.ContainsFunc(commits, func(c Commit) bool { return len(c.parents) > 1 })
}

// Contains reports whether commit is in the history of tip.
func (r *Repo) Contains(tip, commit string) bool {
	return commit == "" || tip == commit || tip != "" && r.git("merge-base", "--is-ancestor", commit, tip).run() == nil
}

// ShortHash abbreviates a commit's id for a person.
func ShortHash(hash string) string { return hash[:min(len(hash), 10)] }
