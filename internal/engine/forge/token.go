package forge

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"github.com/ralph/ralph/internal/engine/jobenv"
)

// A Token opens a forge. Printing one shows only where it came from.
type Token struct {
	Source string
	secret *string
}

// NewToken wraps a secret.
func NewToken(source, secret string) Token { return Token{source, &secret} }

// FindToken returns the user's token for an address's kind of forge.
func FindToken(ctx context.Context, a Address) (Token, error) {
	// The cure may be read on a web page or a phone, whose server keeps the environment that it began with.
	names, cure := []string{"GITEA_TOKEN"}, "set GITEA_TOKEN to one that may write to repositories and issues, and start ralph again"
	if a.Kind == GitHub {
		names, cure = []string{"GH_TOKEN", "GITHUB_TOKEN"}, "set GH_TOKEN and start ralph again, or run `gh auth login`"
	}
	for _, name := range names {
		secret := strings.TrimSpace(jobenv.Token(name))
		if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
			return Token{}, fmt.Errorf("%s has a space or another character that no token has; %s", name, cure)
		} else if secret != "" {
			return NewToken(name, secret), nil
		}
	}
	if a.Kind == GitHub {
		if secret := askGH(ctx, a); secret != "" {
			return NewToken("`gh auth token`", secret), nil
		}
	}
	return Token{}, fmt.Errorf("there is no token for %s; %s", a.URL, cure)
}

// askGH names the host, so that it gets only the token which belongs there.
func askGH(ctx context.Context, a Address) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	page, _ := url.Parse(a.URL)
	out, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", page.Host).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// GitHeader is what git must send to be let in. Both kinds ignore the user's name.
func (t Token) GitHeader() string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+*t.secret))
}

// Hide takes the token out of a text.
func (t Token) Hide(text string) string {
	if t.secret == nil {
		return text
	}
	return strings.ReplaceAll(text, *t.secret, "[token]")
}
