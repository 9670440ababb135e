package ops

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/phone"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A Topic is one of an ntfy server.
type Topic struct {
	Server, Name, Token string
	// Secret reports that its name can be neither guessed nor read in the project.
	Secret bool
	Line   phone.Line
}

// Answers reports that the topic is secret, or may be closed to strangers. Only its server can confirm the latter.
func (t Topic) Answers() bool { return t.Secret || t.Token != "" }

var (
	topicName = lazy.Compile(`^[\w-]{1,64}$`)
	longWord  = lazy.Compile(`[A-Za-z0-9]{16,}`)
)

func (p *Phone) findTopic() {
	setting := p.settings.Ntfy
	page, ok := webAddress(setting.Text)
	if !ok || !topicName().MatchString(path.Base(page.Path)) {
		p.warn(setting, "notify.ntfy.url has no effect; write it as https://SERVER/TOPIC, and put any token in "+ntfyTokenVar)
		return
	}
	name := path.Base(page.Path)
	p.Topic = &Topic{
		Server: strings.TrimSuffix(page.String(), "/"+name), Name: name, Token: strings.TrimSpace(jobenv.Token(ntfyTokenVar)),
		Secret: looksRandom(name) && !p.exposes(setting), Line: phone.LineTo(p.checkout, page.String()),
	}
	if !p.Topic.Answers() {
		p.warn(setting, "no answers are taken from this topic, since it is neither secret nor authenticated; "+
			"name one with 16 or more random letters and digits in ~/.ralph/config.yml alone, or set "+ntfyTokenVar)
	}
}

func looksRandom(name string) bool {
	const digits = "0123456789"
	return slices.ContainsFunc(longWord().FindAllString(name, -1), func(word string) bool {
		// A year at the end does not make words random.
		return strings.ContainsAny(strings.TrimRight(word, digits), digits)
	})
}
