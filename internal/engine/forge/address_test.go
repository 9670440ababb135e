package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// No case here leaves the kind open for a server beyond loopback, so none is asked.
func TestLocate(t *testing.T) {
	t.Setenv("GH_HOST", "hub.test")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/git/api/v1/version" && r.Header.Get("Authorization") == "" {
			fmt.Fprint(w, `{"version": "11.0.1+gitea-1.22.0"}`)
		} else {
			fmt.Fprint(w, "<html>")
		}
	}))
	defer server.Close()
	for _, c := range []struct {
		remote string
		set    hats.Forge
		want   string
	}{
		{"git@github.com:acme/app.git", hats.Forge{}, "github https://github.com acme/app"},
		{"ssh://git@ssh.github.com:443/acme/app", hats.Forge{}, "github https://github.com acme/app"},
		{"https://me:pw@GitHub.com/acme/app.js.git/", hats.Forge{}, "github https://github.com acme/app.js"},
		{"http://github.com/acme/app", hats.Forge{}, "github https://github.com acme/app"},
		{"git@hub.test:acme/app.git", hats.Forge{}, "github https://hub.test acme/app"},
		{"ssh://git@codeberg.org/acme/app.git", hats.Forge{}, "gitea https://codeberg.org acme/app"},
		{"ssh://git@git.test:2222/acme/app.git", hats.Forge{Kind: "forgejo"}, "gitea https://git.test acme/app"},
		{"work:acme/app", hats.Forge{URL: "https://github.com/"}, "github https://github.com acme/app"},
		{"/srv/app.git", hats.Forge{Kind: "gitea", URL: "http://git.test:3000", Repo: "a/b"}, "gitea http://git.test:3000 a/b"},
		{server.URL + "/git/acme/app.git", hats.Forge{}, "gitea " + server.URL + "/git acme/app"},

		{server.URL + "/acme/app.git", hats.Forge{}, "cannot tell what forge"},
		{"../app.git", hats.Forge{}, "the remote names no forge"},
		{"git@github.com:acme/app.git", hats.Forge{Kind: "gitea"}, "github.com is a github, and gets no token of a gitea"},
		{"git@codeberg.org:acme/app.git", hats.Forge{Kind: "github"}, "codeberg.org is a gitea"},
		{"git@github.com:acme/app.git", hats.Forge{Repo: "app"}, "forge.repo must be OWNER/NAME"},
		{"git@github.com:acme/app.git", hats.Forge{Kind: "github", URL: "git.test"}, "forge.url must be"},
		{"git@github.com:acme/app.git", hats.Forge{Kind: "github", URL: "https://me:pw@git.test"}, "forge.url must be"},
	} {
		a, err := Locate(t.Context(), c.set, c.remote)
		if got := a.Kind + " " + a.URL + " " + a.Repo; err == nil && got != c.want || err != nil && (!strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "pw")) {
			t.Errorf("%s with %+v: %s, %v", c.remote, c.set, got, err)
		}
	}
}

func TestATokenIsForItsOwnKindOfForge(t *testing.T) {
	bin := t.TempDir()
	testkit.Write(t, filepath.Join(bin, "gh"), "#!/bin/sh\n[ \"$*\" = 'auth token --hostname hub.test' ] && echo stored\n", 0o755)
	t.Setenv("PATH", bin)
	for _, c := range []struct{ kind, url, gh, github, gitea, want string }{
		{GitHub, "https://hub.test", "first\n", "second", "other", "first"},
		{GitHub, "https://hub.test", "", "second", "other", "second"},
		{GitHub, "https://hub.test", "", "", "other", "stored"},
		{GitHub, "https://new.test", "", "", "other", "there is no token for https://new.test; set GH_TOKEN and start ralph again"},
		{Gitea, "https://hub.test", "first", "second", "other", "other"},
		{Gitea, "https://hub.test", "first", "second", "", "there is no token for https://hub.test; set GITEA_TOKEN to one that may write to repositories and issues, and start ralph again"},
		{Gitea, "https://hub.test", "", "", "two\nlines", "GITEA_TOKEN has a space"},
	} {
		t.Setenv("GH_TOKEN", c.gh)
		t.Setenv("GITHUB_TOKEN", c.github)
		t.Setenv("GITEA_TOKEN", c.gitea)
		token, err := FindToken(t.Context(), Address{Kind: c.kind, URL: c.url})
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && (*token.secret != c.want || strings.Contains(fmt.Sprintf("%+v %#v", token, token), c.want)) {
			t.Errorf("%+v: %v, %v", c, token, err)
		}
	}
}
