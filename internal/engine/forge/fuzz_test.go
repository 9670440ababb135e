package forge

import (
	"strings"
	"testing"
)

// FuzzSplitRemote holds that a remote's password gets into no address, since those are printed.
func FuzzSplitRemote(f *testing.F) {
	f.Add("https", "git.example.com:3000/under/owner/name.git/")
	f.Add("ssh", "[::1]:22/owner/name")
	f.Fuzz(func(t *testing.T, scheme, rest string) {
		const password = "hunter2"
		if strings.ContainsAny(scheme, ":/?#") || scheme == "" || strings.Contains(scheme+rest, "hunter") {
			return
		}
		if site, repo := splitRemote(scheme + "://me:" + password + "@" + rest); strings.Contains(site+repo, password) || strings.Count(repo, "/") > 1 {
			t.Fatalf("got %q and %q", site, repo)
		}
	})
}
