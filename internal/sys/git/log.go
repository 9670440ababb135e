package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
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

// Messages returns those of the commits that tip has and base lacks. Either may be "".
func (r *Repo) Messages(tip, base string) ([]string, error) {
	if tip == "" {
		return nil, nil
	}
	return r.git("log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%B").over(tip, base).records()
}

// over ends a command with the commits that tip has and the others lack.
func (c call) over(tip string, others ...string) call {
	c.args = append(c.args, "--end-of-options", tip)
	for _, other := range others {
		if other != "" {
			c.args = append(c.args, "^"+other)
		}
	}
	c.args = append(c.args, "--")
	return c
}

// NameCommits lists commits for a person.
func NameCommits(commits []Commit) string {
	const shown = 3
	var names []string
	for _, c := range commits[:min(len(commits), shown)] {
		names = append(names, ShortHash(c.Hash)+" ("+c.Subject+")")
	}
	if len(commits) > shown {
		names = append(names, "and more")
	}
	return strings.Join(names, ", ")
}

var blameHeader = lazy.Compile(`(?m)^([0-9a-f]{40,64}) \d+ (\d+)`)

// Blame gives, by line number, the commit that last changed each of some lines
// of a file. One that is not committed has none.
func (r *Repo) Blame(path string, lines []int) map[int]string {
	args := []string{"blame", "--porcelain"}
	for _, line := range lines {
		args = append(args, fmt.Sprintf("-L%d,%[1]d", line))
	}
	out, _ := gitIn(r.Workspace(), append(args, "--", path)...).output()
	commits := map[int]string{}
	for _, m := range blameHeader().FindAllStringSubmatch(out, -1) {
		if line, _ := strconv.Atoi(m[2]); strings.Trim(m[1], "0") != "" {
			commits[line] = m[1]
		}
	}
	return commits
}

// Committed shows each version of a file that the commits from base to the heads have brought.
func (r *Repo) Committed(base string, heads []string, visit func(path string, data []byte)) error {
	if base != "" {
		heads = append(slices.Clone(heads), "^"+base)
	}
	commits, err := r.git("rev-list", "--ignore-missing", "--stdin").withInput(strings.Join(heads, "\n") + "\n").output()
	if err != nil || commits == "" {
		return err
	}
	records, err := r.git("diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames", "--diff-filter=AMT").withInput(commits).records()
	objects := r.NewObjectReader()
	defer objects.Close()
	for pair := range slices.Chunk(records, 2) {
		_, data, err := objects.lookUp(strings.Fields(pair[0])[3])
		if err != nil {
			return err
		}
		visit(pair[1], data)
	}
	return err
}
