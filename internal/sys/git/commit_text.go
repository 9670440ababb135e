package git

import "strings"

type commitText struct {
	tree    string
	parents []string
	// rest begins with the author.
	rest string
}

func parseCommit(text []byte) (c commitText) {
	for c.rest = string(text); ; {
		line, rest, _ := strings.Cut(c.rest, "\n")
		switch name, id, _ := strings.Cut(line, " "); name {
		case "tree":
			c.tree = id
		case "parent":
			c.parents = append(c.parents, id)
		default:
			return c
		}
		c.rest = rest
	}
}

func (c commitText) subject() string {
	_, message, _ := strings.Cut(c.rest, "\n\n")
	subject, _, _ := strings.Cut(message, "\n")
	return subject
}

func (c commitText) private() bool {
	return strings.HasPrefix(c.rest, "author "+privateAuthor) && strings.HasPrefix(c.subject(), "ralph")
}

// snapshot reads what [Snapshot.message] wrote.
func (c commitText) snapshot() (_ Snapshot, is bool) {
	_, body, is := strings.Cut(c.rest, "\n\n"+snapshotSubject+"\n\n")
	fields := map[string]string{}
	for line := range strings.SplitSeq(body, "\n") {
		name, value, _ := strings.Cut(line, "=")
		fields[name] = value
	}
	return Snapshot{Tree: c.tree, Head: fields["head"], Branch: fields["branch"], rules: fields["rules"], vault: fields["vault"]}, is
}
