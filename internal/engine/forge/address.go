package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/ralph/ralph/hats"
)

// The kinds of forge. Forgejo is Gitea, as far as ralph can tell.
const (
	GitHub = "github"
	Gitea  = "gitea"
)

// An Address says where a repository is.
type Address struct {
	Kind string `json:"kind"`
	// URL is the forge's front page, with no slash at its end.
	URL string `json:"url"`
	// Repo is OWNER/NAME.
	Repo string `json:"repo"`
}

func (a Address) String() string { return a.URL + "/" + a.Repo }

// Serves reports that a git remote is on the forge's own web server.
func (a Address) Serves(remote string) bool { return originOf(remote) == originOf(a.URL) }

// New returns the forge at an address that [Locate] gave. It asks nothing of it yet.
func New(a Address, token Token) Forge {
	if a.Kind == GitHub {
		return openGitHub(a, token)
	}
	return openGitea(a, token)
}

// Locate works out from a git remote's URL whatever the settings leave out.
// A server that it does not know is asked what it is, with no token.
func Locate(ctx context.Context, set hats.Forge, remote string) (Address, error) {
	site, repo := splitRemote(remote)
	a := Address{Kind: strings.Replace(set.Kind, "forgejo", Gitea, 1), URL: strings.TrimRight(cmp.Or(set.URL, site), "/"), Repo: cmp.Or(set.Repo, repo)}
	if a.URL == "" || a.Repo == "" {
		return a, errors.New("the remote names no forge; set `forge: {kind, url, repo}` in the settings")
	}
	page, err := url.Parse(a.URL)
	if err != nil || page.Host == "" || page.Scheme != "https" && page.Scheme != "http" || page.User != nil || page.RawQuery+page.Fragment != "" {
		return a, errors.New("forge.url must be the forge's front page, such as https://git.example.com, with no password in it")
	}
	if owner, name, _ := strings.Cut(a.Repo, "/"); owner == "" || name == "" || strings.ContainsAny(owner+name, "/?#% ") {
		return a, fmt.Errorf("forge.repo must be OWNER/NAME, not %q", a.Repo)
	}
	known := kindOf(page.Host)
	a.Kind = cmp.Or(a.Kind, known)
	if known != "" && known != a.Kind {
		return a, fmt.Errorf("%s is a %s, and gets no token of a %s; correct forge.kind", page.Host, known, a.Kind)
	}
	if known == GitHub && page.Scheme == "http" && page.Port() == "" {
		a.URL = "https://" + page.Host
	}
	if a.Kind == "" {
		a.Kind, err = Gitea, recogniseGitea(ctx, a)
	}
	return a, err
}

func kindOf(host string) string {
	switch host = strings.ToLower(host); {
	case host == "github.com", strings.HasSuffix(host, ".ghe.com"), strings.EqualFold(host, os.Getenv("GH_HOST")):
		return GitHub
	case host == "codeberg.org", host == "gitea.com":
		return Gitea
	}
	return ""
}

// splitRemote returns the front page and the repository that a remote's URL
// suggests. For a folder both are empty.
func splitRemote(remote string) (site, repo string) {
	if host, path, found := strings.Cut(remote, ":"); found && !strings.Contains(host, "/") && !strings.HasPrefix(path, "//") {
		remote = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(remote)
	if err != nil || u.Host == "" {
		return "", ""
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	under := max(len(parts)-2, 0)
	repo = strings.Join(parts[under:], "/")
	if u.Scheme == "http" || u.Scheme == "https" {
		return strings.Join(append([]string{originOf(remote)}, parts[:under]...), "/"), repo
	}
	return "https://" + strings.Replace(strings.ToLower(u.Hostname()), "ssh.github.com", "github.com", 1), repo
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}
