package git

import "strings"

// Mentions counts how often each word stands in each text file of the workspace, as it is in a tree.
func (r *Repo) Mentions(tree string, words []string) (map[string]map[string]int, error) {
	counts := map[string]map[string]int{}
	if len(words) == 0 {
		return counts, nil
	}
	grep := r.git("grep", "-zIowF", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-f", "-", tree, "--", ":(literal)./"+r.Prefix)
	out, err := grep.withInput(strings.Join(words, "\n")).optionalLine()
	for out != "" {
		var file, word string
		file, out, _ = strings.Cut(strings.TrimPrefix(out, tree+":"+r.Prefix), "\x00")
		word, out, _ = strings.Cut(out, "\n")
		if counts[word] == nil {
			counts[word] = map[string]int{}
		}
		counts[word][file]++
	}
	return counts, err
}

// Matching lists the text files of the workspace, as it is in a tree, that match
// a POSIX extended regular expression in any case.
func (r *Repo) Matching(tree, pattern string) (files []string, err error) {
	out, err := r.git("grep", "-zIliE", "--no-color", "--no-recurse-submodules", "-e", pattern, tree, "--", ":(literal)./"+r.Prefix).optionalLine()
	for _, file := range splitRecords(out) {
		files = append(files, strings.TrimPrefix(file, tree+":"+r.Prefix))
	}
	return files, err
}
