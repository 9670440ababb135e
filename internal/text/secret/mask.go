package secret

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// A mark needs no quotes in JSON, YAML or a shell.
const markPrefix = "__withheld_"

var (
	marks    = lazy.Compile(markPrefix + `(\w+?)__`)
	notAWord = lazy.Compile(`[^A-Za-z0-9]+`)
)

func mark(name string) string {
	return markPrefix + cmp.Or(strings.Trim(notAWord().ReplaceAllString(name, "_"), "_"), "secret") + "__"
}

// Masked reports that a secret was taken out of a text.
func Masked(text string) bool { return strings.Contains(text, markPrefix) }

// MaskedIn names the secrets that were taken out of a text.
func MaskedIn(text string) (names []string) {
	for _, match := range marks().FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Fits reports that a text is what a masked one was, or differs only in its secrets.
func Fits(masked, text string) bool {
	parts := marks().Split(masked, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	fits, _ := regexp.MatchString("^"+strings.Join(parts, ".+")+"$", text)
	return fits
}

// Restore gives the masked lines of a text the secrets that they have in an
// earlier version. A line stays masked where it is not plain which line it was.
func Restore(text, earlier string) string {
	lines := strings.Split(text, "\n")
	present, places := map[string]bool{}, map[string][]int{}
	for i, line := range lines {
		present[line] = true
		if Masked(line) {
			places[line] = append(places[line], i)
		}
	}
	lost := slices.DeleteFunc(strings.Split(earlier, "\n"), func(line string) bool { return present[line] })
	for masked, at := range places {
		if whole := lists.Filter(lost, func(line string) bool { return Fits(masked, line) }); len(whole) == len(at) {
			for i, line := range whole {
				lines[at[i]] = line
			}
		}
	}
	return strings.Join(lines, "\n")
}

// A Set holds secrets. The zero Set is empty.
type Set struct{ marks jsonline.Replacer }

// Add puts a secret in the set.
func (s *Set) Add(secret Secret) { s.marks.Add(secret.Value, mark(secret.Name)) }

// Mask replaces the secrets in a text, but for those that public holds too.
func (s *Set) Mask(text, public []byte) []byte {
	private := lists.Filter(s.marks, func(r jsonline.Replacement) bool { return !bytes.Contains(public, r.Old) })
	return jsonline.Replacer(private).Replace(text, byChance)
}

// byChance reports a weak value that is only part of a word, or is a key of JSON.
func byChance(before, value, after []byte) bool {
	return weak(string(value)) && (inWord(before) || len(after) > 0 && isAlphanumeric(after[0]) || bytes.HasPrefix(after, []byte(`":`)))
}

// inWord reports that a text ends in a letter or digit, other than that of an escape such as \n.
func inWord(text []byte) bool {
	last := len(text) - 1
	return last >= 0 && isAlphanumeric(text[last]) && (last == 0 || text[last-1] != '\\')
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Each shape begins with plain text, which makes the search quick.
var shapes = []func() *regexp.Regexp{
	lazy.Compile(`gh[pousr]_[A-Za-z0-9]{30,}`), lazy.Compile(`github_pat_\w{30,}`), lazy.Compile(`glpat-[\w-]{20,}`),
	lazy.Compile(`sk-(?:ant-|proj-|or-)[\w-]{20,}|sk-[A-Za-z0-9]{32,}`), lazy.Compile(`sk_live_\w{16,}`), lazy.Compile(`xox[abprs]-[\w-]{16,}`),
	lazy.Compile(`AKIA[A-Z0-9]{16}`), lazy.Compile(`AIza[\w-]{35}`), lazy.Compile(`npm_[A-Za-z0-9]{36}`), lazy.Compile(`:AA[\w-]{33}`),
	lazy.Compile(`eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}`),
	lazy.Compile(`-----BEGIN [A-Z ]*PRIVATE KEY-----[^"]*?-----END [A-Z ]*PRIVATE KEY-----`),
}

// MaskShapes replaces what looks like the key of a well-known service, whoever's it is.
func MaskShapes(text []byte) []byte {
	for _, shape := range shapes {
		var out []byte
		done := 0
		for _, at := range shape().FindAllIndex(text, -1) {
			if !onlyResembles(text[:at[0]], text[at[0]:at[1]]) {
				out, done = append(append(out, text[done:at[0]]...), mark("key")...), at[1]
			}
		}
		if done > 0 {
			text = append(out, text[done:]...)
		}
	}
	return text
}

// onlyResembles reports the key of a manual, and the end of a word such as "task-".
func onlyResembles(before, key []byte) bool {
	return bytes.HasSuffix(key, []byte("EXAMPLE")) || bytes.HasPrefix(key, []byte("sk-")) && inWord(before)
}

// Environ returns settings as entries of an environment. One that has lost a secret is left
// out if nothing else remains of it, or if the process has a variable to take its place.
func Environ(settings map[string]string, getenv func(name string) string) (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := settings[name]; !Masked(value) || marks().FindString(value) != value && getenv(name) == "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}
