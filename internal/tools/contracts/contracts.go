// Package contracts reads data contracts: YAML that gives a test's name, its input and what it expects.
package contracts

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// A Set holds the test names of a file's data contracts, and what is wrong with them.
type Set struct {
	Names []string
	// Guards are those of the names whose tests pass before the work as well as after it.
	Guards   []string
	Problems []string
}

// Read reads the YAML blocks of Markdown files, or whole YAML files.
// Each needs a contract that is no guard, unless it is among the optional ones.
func Read(paths, optional []string) Set {
	var all Set
	for _, path := range paths {
		r := reader{path: path}
		r.readFile()
		if !slices.Contains(optional, path) {
			r.needNewBehaviour()
		}
		all.Names, all.Guards = append(all.Names, r.Names...), append(all.Guards, r.Guards...)
		all.Problems = append(all.Problems, r.Problems...)
	}
	return all
}

type reader struct {
	Set
	path string
}

func (r *reader) readFile() {
	source, err := files.Read(r.path, 8<<20)
	switch ext := strings.ToLower(filepath.Ext(r.path)); {
	case err != nil:
		r.Problems = append(r.Problems, err.Error())
	case ext == ".yml" || ext == ".yaml":
		r.readYAML(source)
	default:
		r.readMarkdown([]byte(source))
	}
}

func (r *reader) needNewBehaviour() {
	switch {
	case len(r.Problems) > 0:
	case len(r.Names) == 0:
		r.Problems = []string{r.path + " has no contract: add a yaml block with a test's name, input, and expected_output or expected_error"}
	case len(r.Names) == len(r.Guards):
		r.Problems = []string{r.path + " has only guards: add a contract that fails until the work is done, or say that it adds no behaviour"}
	}
}

func (r *reader) readMarkdown(source []byte) {
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		block, fenced := node.(*ast.FencedCodeBlock)
		if entering && fenced && block.Lines().Len() > 0 && slices.Contains([]string{"", "yaml", "yml"}, strings.ToLower(string(block.Language(source)))) {
			// Blank lines in front make YAML's line numbers those of the file.
			above := strings.Count(string(source[:block.Lines().At(0).Start]), "\n")
			r.readYAML(strings.Repeat("\n", above) + string(block.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
}

func (r *reader) readYAML(source string) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if err == nil {
			r.walk(&document, "")
			continue
		}
		// Other blocks are examples, and need not be valid.
		if !errors.Is(err, io.EOF) && (strings.Contains(source, "expected_output:") || strings.Contains(source, "expected_error:")) {
			r.Problems = append(r.Problems, yamltree.SyntaxError(r.path, source, err).Error())
		}
		return
	}
}

// walk looks for contracts in a node that stands under the map key label.
func (r *reader) walk(node *yaml.Node, label string) {
	if node.Kind != yaml.MappingNode {
		for _, child := range node.Content {
			r.walk(child, "")
		}
		return
	}
	fields := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		fields[pair[0].Value] = pair[1]
	}
	if r.take(fields, label, node.Line) {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		r.walk(pair[1], pair[0].Value)
	}
}

// take reports whether the fields were meant as a contract.
func (r *reader) take(fields map[string]*yaml.Node, name string, line int) bool {
	for _, field := range []string{"test", "test_name", "name"} {
		if value := fields[field]; value != nil && value.Kind == yaml.ScalarNode {
			name = value.Value
		}
	}
	expects, hasInput := fields["expected_output"] != nil || fields["expected_error"] != nil, fields["input"] != nil
	problem := ""
	switch {
	case !expects && (!hasInput || !strings.HasPrefix(strings.ToLower(name), "test")):
		return false
	case testfile.Key(name) == "":
		problem = "a contract has no name"
	case !expects:
		problem = name + " needs expected_output or expected_error"
	case !hasInput:
		problem = name + " needs an input"
	case slices.ContainsFunc(r.Names, func(other string) bool { return testfile.Key(other) == testfile.Key(name) }):
		problem = name + " is the name of an earlier contract"
	default:
		r.Names = append(r.Names, name)
		if isTrue(fields["guard"]) {
			r.Guards = append(r.Guards, name)
		}
		return true
	}
	r.Problems = append(r.Problems, fmt.Sprintf("%s:%d: %s", r.path, line, problem))
	return true
}

func isTrue(node *yaml.Node) (value bool) { return node != nil && node.Decode(&value) == nil && value }
