package cases

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// A Draft is a case on its way to being written.
type Draft struct {
	Name     string `yaml:"name"`
	settings `yaml:",inline"`
	Assume   *[]string   `yaml:"assume,omitempty"`
	Steps    []yaml.Node `yaml:"steps,omitempty"`
	Expect   struct {
		Ending eventloop.Reason `yaml:"ending"`
		Hat    string           `yaml:"hat,omitempty"`
		Trace  []string         `yaml:"trace"`
	} `yaml:"expect"`
}

type settings struct {
	Prompt     string            `yaml:"prompt,omitempty"`
	PromptPath string            `yaml:"prompt_path,omitempty"`
	SpecDir    string            `yaml:"spec_dir,omitempty"`
	RunID      string            `yaml:"run_id,omitempty"`
	Guidance   []string          `yaml:"guidance,omitempty"`
	Params     map[string]string `yaml:"params,omitempty"`
	Set        map[string]string `yaml:"set,omitempty"`
	Auto       *bool             `yaml:"auto,omitempty"`
	Step       bool              `yaml:"step,omitempty"`
	Installed  []string          `yaml:"installed,omitempty,flow"`
	Grant      map[string]int    `yaml:"grant,omitempty"`
	Reopen     string            `yaml:"reopen,omitempty"`
}

// A draftReply has the keys that read_reply.go reads.
type draftReply struct {
	Emit        []any         `yaml:"emit,omitempty"`
	Wave        []any         `yaml:"wave,omitempty"`
	Say         string        `yaml:"say,omitempty"`
	Exit        int           `yaml:"exit,omitempty"`
	Output      *any          `yaml:"output,omitempty"`
	Fail        string        `yaml:"fail,omitempty"`
	Instant     bool          `yaml:"instant,omitempty"`
	Trouble     *draftTrouble `yaml:"trouble,omitempty"`
	Interrupted bool          `yaml:"interrupted,omitempty"`
	Changed     *bool         `yaml:"changed,omitempty"`
	Code        string        `yaml:"leaves_code,omitempty"`
	OpenTasks   []string      `yaml:"open_tasks,omitempty"`
	Cost        float64       `yaml:"cost,omitempty"`
	Seconds     float64       `yaml:"seconds,omitempty"`
	Choice      string        `yaml:"choice,omitempty"`
	Text        string        `yaml:"text,omitempty"`
	Response    string        `yaml:"human.response,omitempty"`
	Times       int           `yaml:"times,omitempty"`
}

type draftTrouble struct {
	Class   string  `yaml:"class"`
	Message string  `yaml:"message,omitempty"`
	Retry   float64 `yaml:"retry,omitempty"`
	Stated  bool    `yaml:"stated,omitempty"`
}

type draftStop struct {
	Ending eventloop.Reason `yaml:"ending"`
	Hat    string           `yaml:"hat,omitempty"`
	Now    bool             `yaml:"now,omitempty"`
}

// add appends a step, on one line.
func (d *Draft) add(who string, what any) {
	var step yaml.Node
	if err := step.Encode(map[string]any{who: what}); err != nil {
		panic(err) // Drafts hold nothing but plain data.
	}
	value := step.Content[1]
	if value.Kind == yaml.MappingNode {
		value.Style = yaml.FlowStyle
	}
	if topic := loneTopic(value); topic != nil {
		step.Content[1] = topic
	}
	d.Steps = append(d.Steps, step)
}

// loneTopic finds the one word that says all of a reply, if there is one.
func loneTopic(reply *yaml.Node) *yaml.Node {
	if len(reply.Content) != 2 {
		return nil
	}
	switch key, value := reply.Content[0].Value, reply.Content[1]; {
	case key == "choice":
		return value
	case key == "emit" && len(value.Content) == 1 && value.Content[0].Kind == yaml.ScalarNode:
		return value.Content[0]
	}
	return nil
}

func eventData(e eventloop.Event) any {
	if e.Payload == "" {
		return e.Topic
	}
	return map[string]any{e.Topic: e.Payload.Value()}
}

// Write returns a file of cases for a workflow, which may be "".
func Write(workflow string, drafts ...*Draft) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		Workflow string   `yaml:"workflow,omitempty"`
		Cases    []*Draft `yaml:"cases"`
	}{workflow, drafts})
	if err != nil {
		panic(err) // Drafts hold nothing but plain data.
	}
	return strings.TrimSpace(text.String()) + "\n"
}

// endAs stops a run that would go on. The loop may have asked for more by then.
func (d *Draft) endAs(ending *eventloop.Ending) {
	end := cmp.Or(ending, &eventloop.Ending{Reason: eventloop.Interrupted})
	d.Expect.Ending, d.Expect.Hat = end.Reason, end.Hat
	if ending == nil {
		d.add(stop, string(end.Reason))
		d.Expect.Trace = append(d.Expect.Trace, gap)
	}
}

// Passes reports whether the case, as it would be written, passes.
func (d *Draft) Passes(w *hats.Workflow) bool {
	results, err := RunText(w, "draft", Write("", d))
	return err == nil && !slices.ContainsFunc(results, func(r Result) bool { return len(r.Failures) > 0 })
}
