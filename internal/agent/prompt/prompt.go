// Package prompt writes what an agent is told for one turn. What stays the same
// from turn to turn comes first, for the provider's cache.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// Parts holds everything that goes into a prompt.
type Parts struct {
	Workflow *hats.Workflow
	Run      hats.RunInfo
	Turn     eventloop.StartTurn
	// InWorktree reports that the whole run works beside the user's checkout.
	InWorktree bool

	Skills   string
	Memories string
	// Tasks lists the runtime tasks that are outstanding, one a line.
	Tasks      []string
	Scratchpad Scratchpad
}

// A Scratchpad is the end of a scope's notes. Path is "" if the hat has none.
type Scratchpad struct {
	Path string
	Text string
	Cut  bool
}

// guardrails apply unless core.guardrails replaces them.
var guardrails = []string{
	"Read the code before you change it, and check your work by running it.",
	"Never weaken a test or a check to make it pass.",
	"Leave alone any uncommitted work that is not yours. Do not stash, reset, clean or push.",
}

// Build returns the prompt.
func Build(p Parts) string {
	var b builder
	b.WriteString("You are taking one turn in an unattended loop. You remember nothing of earlier turns: what they left is below and in the files.\n")
	b.section(p.objectiveTitle(), p.Run.Prompt)
	b.section("Guardrails", bullets(p.guardrails()))
	b.section("Tools", p.tools())
	b.section("Skills", p.Skills)
	b.section("Ending your turn", p.emitting())
	// Instructions may name the task, so they come after all that cannot change.
	b.section("Your hat: "+p.hat().Name, p.instructions())
	b.section("Memories", strings.TrimPrefix(p.Memories, "# Memories\n"))
	b.section("Open tasks", bullets(p.Tasks))
	b.section("Scratchpad", p.Scratchpad.describe())
	b.section("What the user has answered", answers(p.Turn.Answers))
	b.section("Guidance from the user, which overrides the above", bullets(p.Turn.Guidance))
	b.section("Notes: events that no hat took", p.events(p.Turn.Notes))
	b.section("Your events", p.events(p.Turn.Events))
	b.section("Why you have these events again", p.Turn.Again)
	return b.String()
}

type builder struct{ strings.Builder }

func (b *builder) section(title, body string) {
	if body = strings.TrimSpace(body); body != "" {
		fmt.Fprintf(b, "\n# %s\n\n%s\n", title, body)
	}
}

func bullets(lines []string) string {
	var list strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&list, "- %s\n", line)
	}
	return list.String()
}

func (p Parts) hat() *hats.Hat { return p.Workflow.Hat(p.Turn.Hat) }

func (p Parts) objectiveTitle() string {
	if p.Run.PromptPath == "" {
		return "Objective"
	}
	return "Objective, from " + p.Run.PromptPath
}

func (p Parts) guardrails() []string {
	lines := p.Workflow.Core.Guardrails
	if lines == nil {
		lines = guardrails
	}
	if protected := p.Workflow.Backpressure.Protect; len(protected) > 0 {
		lines = append(slices.Clip(lines), "Protected files, whose changes are undone: "+strings.Join(protected, ", "))
	}
	if command := p.Workflow.Proof.Command; command != "" {
		lines = append(slices.Clip(lines), "The project's tests run with `"+command+"`")
	}
	return append(slices.Clip(lines), p.laterGates()...)
}

func (p Parts) instructions() string {
	text := strings.TrimSpace(p.Turn.Instructions)
	if text == "" {
		text = p.hat().Description
	}
	return text + "\n\n" + p.bounds()
}

func (p Parts) tools() string {
	var lines []string
	if p.Workflow.Memories.Enabled {
		lines = append(lines, "`ralph tools memory --help`: keep a lesson for later runs.")
	}
	if p.Workflow.Tasks.Enabled {
		lines = append(lines, "`ralph tools task --help`: track work; an open task blocks completion.")
	}
	return bullets(lines)
}

func (s Scratchpad) describe() string {
	if s.Path == "" {
		return ""
	}
	text := "Keep what the next turn must know in `" + s.Path + "`."
	switch {
	case s.Cut:
		return text + " It ends:\n\n" + s.Text
	case strings.TrimSpace(s.Text) != "":
		return text + " It reads:\n\n" + s.Text
	}
	return text + " It is empty."
}
