package parts

import (
	"path"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// Builtin starts the name of a stock file.
const Builtin = "builtin:"

// fileName gives the name of the file that a path stands for.
func fileName(written *node) string {
	if strings.HasPrefix(written.Text, Builtin) {
		return strings.ToLower(written.Text)
	}
	if path.IsAbs(written.Text) || strings.Contains(written.Text, "://") {
		return written.Text
	}
	if stock, ok := strings.CutPrefix(written.Pos.File, Builtin); ok {
		return Builtin + path.Join(path.Dir(stock), written.Text)
	}
	return path.Join(path.Dir(written.Pos.File), written.Text)
}

// PartName gives the name of a part's file, which `use` may leave the extension off.
func PartName(name string) string {
	if path.Ext(name) == "" {
		return name + ".yml"
	}
	return name
}

// mapping reads a YAML file, or gives nil after saying why it cannot. The verb
// is the key that named it.
func (x *expander) mapping(verb string, written *node, name string, use *yamltree.Use) *node {
	text, err := x.files.Read(name)
	if err != nil {
		x.abandon(written, verb, "cannot %s %s: %v", verb, written.Text, err)
		return nil
	}
	root, fault := x.parse(name, text)
	if fault != nil {
		fault.Pos.Use = use
		x.abandon(&node{Pos: fault.Pos}, "yaml", "%s", fault.Message)
		return nil
	}
	if !x.afford(root, written) {
		return nil
	}
	root.Visit(func(n *node) { n.Pos.Use = use })
	return root
}

// parse gives a tree of its own to each use of a file, and reads its YAML once.
func (x *expander) parse(name, text string) (*node, *yamltree.Error) {
	if x.parsed[name] == nil {
		root, fault := yamltree.ParseMapping(name, text)
		if fault != nil {
			return nil, fault
		}
		x.parsed[name] = root
	}
	return x.parsed[name].Clone(), nil
}

func namesFile(n *node) bool { return len(n.Entries) == 1 && n.Get("file") != nil }

// fileText gives the text that {file: PATH} stands for, or nil for a path that
// is an empty input. After a fault a word stands in, so that its key is not
// reported missing as well.
func (s *scope) fileText(n *node) *node {
	written := s.resolve(n.Get("file"), &grammar.Shape{Kind: grammar.String})
	if written == nil {
		return nil
	}
	if read := s.readText(written); read != nil {
		read.Pos.Use = n.Pos.Use
		return read
	}
	return yamltree.String("unread", n.Pos)
}

// readText gives nil after saying why it cannot read a file.
func (x *expander) readText(written *node) *node {
	if written.Kind != yamltree.Scalar || strings.Contains(written.Text, template.Open) {
		x.abandon(written, "file", "file must be one path, with no ${{ }}, since it is read before the run")
		return nil
	}
	name := fileName(written)
	text, err := x.files.Read(name)
	read := yamltree.String(text, yamltree.Position{File: name, Line: 1, Column: 1})
	switch {
	case err != nil:
		x.abandon(written, "file", "cannot read %s: %v", written.Text, err)
	case strings.TrimSpace(text) == "":
		x.abandon(written, "file", "%s is empty; write its text, or remove the key", name)
	case x.afford(read, written):
		return read
	}
	return nil
}

// importHat gives a hat the keys of the file that it imports.
func (s *scope) importHat(id string, hat *node) {
	from := hat.Get("import")
	if from == nil || from.Kind == yamltree.Null {
		return
	}
	if strings.Contains(from.Text, "://") || strings.HasPrefix(from.Text, Builtin) {
		s.abandon(from, "import", "cannot import %s: only a local file can be imported", from.Text)
		return
	}
	base := s.mapping("import", from, fileName(from), from.Pos.Use)
	if base == nil {
		return
	}
	for _, banned := range []string{"import", "events", "hats", "steps"} {
		if key := base.Entry(banned).Key; key != nil && (s.strict || banned != "steps") {
			s.errorf(key, "import", "an imported file holds the keys of one hat, and no %q; move it to %s", banned, from.Pos.File)
			base.Delete(banned)
		}
	}
	s.conform(s.resolve(base, grammar.Hat), grammar.Hat, "hats."+id)
	for _, e := range base.Entries {
		if hat.Get(e.Key.Text) == nil {
			hat.Put(e)
		}
	}
}
