package modelserver

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// dialect is one provider's wire format.
type dialect interface {
	// read returns the user's messages and the tool results in a request.
	read(body gjson.Result) (said, results []string)
	stream(http.ResponseWriter, answer)
	whole(answer) object
	fail(http.ResponseWriter, Failure)
}

func dialectOf(path string) dialect {
	for suffix, d := range map[string]dialect{
		"/messages":         anthropic{},
		"/responses":        responses{},
		"/chat/completions": chat{},
		geminiStream:        gemini{},
		":generateContent":  gemini{},
	} {
		if strings.HasSuffix(path, suffix) {
			return d
		}
	}
	return nil
}

// answer is a successful reply, fitted to the tools of its request.
type answer struct {
	id, model, text string
	call            *call
}

// pieces splits the text within its last word, as real models do.
func (a answer) pieces() []string {
	letters := []rune(a.text)
	cut := max(0, len(letters)-4)
	return slices.DeleteFunc([]string{string(letters[:cut]), string(letters[cut:])}, func(s string) bool { return s == "" })
}

// ending picks the stop reason for an answer with or without a tool call.
func (a answer) ending(withCall, without string) string {
	if a.call != nil {
		return withCall
	}
	return without
}

// call is a tool call. A free-form tool takes code in place of arguments.
type call struct {
	name string
	args object
	code string
}

func shellCall(command string, tools []string) *call {
	if command == "" {
		return nil
	}
	offers := func(name string) bool { return slices.Contains(tools, name) }
	// codex stops waiting after 10 seconds, which a command on a busy machine may need.
	patient := object{"cmd": command, "yield_time_ms": 30_000}
	switch {
	case offers("exec_command"):
		return &call{name: "exec_command", args: patient}
	case offers("exec"):
		return &call{name: "exec", code: `// @exec: {"yield_time_ms": 60000}` + "\ntext(await tools.exec_command(" + encode(patient) + "));"}
	}
	name := "bash" // if it is not offered either, the CLI's refusal is the result
	if i := slices.IndexFunc(tools, func(tool string) bool { return tool == "Bash" || tool == "run_shell_command" }); i >= 0 {
		name = tools[i]
	}
	return &call{name: name, args: object{"command": command, "description": "A scripted command"}}
}

// offeredTools names the tools of a request, however the dialect nests them.
func offeredTools(node gjson.Result) []string {
	var names []string
	for _, list := range []string{"tools", "functionDeclarations", "input.#.tools|@flatten"} {
		for _, tool := range node.Get(list).Array() {
			for _, path := range []string{"name", "function.name", "custom.name"} {
				if name := tool.Get(path).Str; name != "" {
					names = append(names, name)
				}
			}
			names = append(names, offeredTools(tool)...)
		}
	}
	return names
}

// textOf reads content that is a string or a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

// textsAt returns the text of each content that a query finds.
func textsAt(body gjson.Result, query string) []string {
	var texts []string
	for _, content := range body.Get(query).Array() {
		texts = append(texts, textOf(content))
	}
	return texts
}
