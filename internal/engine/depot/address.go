package depot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// An Address is the URL of a git remote, or an absolute path. It holds no secret.
type Address string

var errPassword = errors.New("the URL holds a password or a token; leave that to git's credential helper, or use SSH")

// ParseAddress reads what a person has typed in a folder.
func ParseAddress(text, dir string) (Address, error) {
	u, err := url.Parse(text)
	switch {
	case text == "" || strings.HasPrefix(text, "-") || strings.Contains(text, "::") && !strings.Contains(text, "["):
		return "", fmt.Errorf("%q is not the URL or the path of a git repository", text)
	case !strings.Contains(text, "://") && isPath(text):
		absolute, err := filepath.Abs(files.From(dir, text))
		return Address(absolute), err
	case !strings.Contains(text, "://"):
		return Address(text), nil
	case err != nil:
		return "", errors.New("the URL cannot be read; write it as for `git clone`")
	}
	// Forges take a token for the user's name, too.
	if _, has := u.User.Password(); has || u.User != nil && strings.HasPrefix(u.Scheme, "http") {
		return "", errPassword
	}
	return Address(text), nil
}

// Check refuses a path with nothing at it, which is what the name of a remote, such as origin, is read as.
func (a Address) Check() error {
	if place := string(a); filepath.IsAbs(place) && !files.Exists(place) && !files.Exists(place+".git") {
		return fmt.Errorf("there is no repository at %s; give a URL and not a remote's name, or make one with `git init --bare`", a)
	}
	return nil
}

// Anonymous returns the address of a remote whose URL may hold a secret.
func Anonymous(remote, dir string) (Address, error) {
	if u, err := url.Parse(remote); err == nil && strings.HasPrefix(u.Scheme, "http") {
		u.User = nil
		remote = u.String()
	}
	return ParseAddress(remote, dir)
}

// isPath tells a path from HOST:PATH as git does.
func isPath(text string) bool {
	before, _, hasColon := strings.Cut(text, ":")
	return !hasColon || strings.Contains(before, "/")
}

// Key is the same for the usual spellings of one repository, such as by HTTPS and by SSH.
func (a Address) Key() string {
	host, place := "", string(a)
	if u, err := url.Parse(place); err == nil && strings.Contains(place, "://") {
		host, place = u.Host, u.Path
		if usual := map[string]string{"ssh": "22", "http": "80", "https": "443"}; u.Port() == usual[u.Scheme] {
			host = u.Hostname()
		}
	} else if !isPath(place) {
		host, place, _ = strings.Cut(place, ":")
		host = host[strings.LastIndex(host, "@")+1:]
	}
	if place = path.Clean("/" + place); host == "" {
		place = files.RealPath(place)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(host)+strings.TrimSuffix(place, ".git"))))
}
