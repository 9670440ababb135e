package scenario

import "strings"

// BundleLacks fails the test for each text that is in any object of a bundle, or in its header.
func BundleLacks(p *Project, bundle string, texts ...string) {
	p.Helper()
	all := p.Sh(`objects=$(mktemp -d "$HOME/objects.XXXXXX"); mkdir "$objects/pack"
		header=$(LC_ALL=C sed '/^$/q' ` + bundle + ` | tee "$objects/header" | wc -c); cat "$objects/header"
		export GIT_OBJECT_DIRECTORY="$objects"
		tail -c +$((header + 1)) ` + bundle + ` | git index-pack --stdin
		git cat-file --batch-all-objects --batch`)
	p.Contains(all, "ralph snapshot", `"seq":1,`)
	for _, text := range texts {
		if at := strings.Index(all, text); at >= 0 {
			p.Errorf("the bundle holds %q: %q", text, all[max(0, at-100):min(len(all), at+100)])
		}
	}
}
