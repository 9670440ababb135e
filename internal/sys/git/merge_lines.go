package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A conflict is the three versions of an unmerged path. Any may be absent.
type conflict struct{ base, ours, theirs entry }

func (r *Repo) conflictsInIndex() (map[string]conflict, error) {
	records, err := r.git("ls-files", "--unmerged", "-z").records()
	conflicts := map[string]conflict{}
	for _, record := range records {
		fields, path := columns(record)
		c := conflicts[path]
		stages := map[string]*entry{"1": &c.base, "2": &c.ours, "3": &c.theirs}
		*stages[fields[2]] = entry{mode: fields[0], id: fields[1]}
		conflicts[path] = c
	}
	return conflicts, err
}

// mergeLines settles a conflict in which no line was edited by both sides. Git
// refuses edits that merely touch, which is right for code and wrong for a list.
func (r *Repo) mergeLines(path string, c conflict) (settled bool, err error) {
	if !strings.HasPrefix(c.ours.mode, "100") || c.theirs.mode != c.ours.mode {
		return false, nil
	}
	text, settled, err := r.joinEdits(c)
	if !settled || err != nil {
		return false, err
	}
	id, err := r.objects.put("blob", []byte(text))
	if err != nil {
		return false, err
	}
	if err := r.git("update-index", "--cacheinfo", c.ours.mode, id, path).run(); err != nil {
		return false, err
	}
	return true, r.git("checkout-index", "--force", "--index", "--", path).run()
}

func (r *Repo) joinEdits(c conflict) (text string, apart bool, err error) {
	base, err := r.lines(c.base)
	ours, oursErr := r.hunks(c.base, c.ours)
	theirs, theirsErr := r.hunks(c.base, c.theirs)
	if err := cmp.Or(err, oursErr, theirsErr); err != nil {
		return "", false, err
	}
	text, apart = applyHunks(base, slices.Concat(ours, theirs))
	return text, apart, nil
}

// A hunk puts text in the place of the lines from start up to end.
type hunk struct {
	start, end int
	text       string
}

var hunkHeader = lazy.Compile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

func (r *Repo) hunks(from, to entry) ([]hunk, error) {
	lines, err := r.lines(to)
	if err != nil || !from.exists() {
		return []hunk{{text: strings.Join(lines, "")}}, err
	}
	diff, err := r.git("diff", "--text", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0", "--inter-hunk-context=0", from.id, to.id).
		withEnv("GIT_DIFF_OPTS=").output()
	var hunks []hunk
	for _, m := range hunkHeader().FindAllStringSubmatch(diff, -1) {
		start, end := lineRange(m[1], m[2])
		first, last := lineRange(m[3], m[4])
		hunks = append(hunks, hunk{start, end, strings.Join(lines[first:last], "")})
	}
	return hunks, err
}

// lineRange reads a diff's LINE,COUNT, in which an empty range follows its line.
func lineRange(line, count string) (start, end int) {
	start, _ = strconv.Atoi(line)
	n, _ := strconv.Atoi(cmp.Or(count, "1"))
	if n > 0 {
		start--
	}
	return start, start + n
}

func (r *Repo) lines(file entry) ([]string, error) {
	if !file.exists() {
		return nil, nil
	}
	text, err := r.blob(file.id)
	return slices.Collect(strings.Lines(text)), err
}

// applyHunks keeps the order of those that add lines at one place.
func applyHunks(base []string, hunks []hunk) (text string, apart bool) {
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var pieces []string
	next := 0
	for _, h := range slices.Compact(hunks) {
		if h.start < next {
			return "", false
		}
		pieces, next = append(append(pieces, base[next:h.start]...), h.text), h.end
	}
	pieces = slices.DeleteFunc(append(pieces, base[next:]...), func(piece string) bool { return piece == "" })
	for i := range len(pieces) - 1 {
		pieces[i] = strings.TrimSuffix(pieces[i], "\n") + "\n"
	}
	return strings.Join(pieces, ""), true
}
