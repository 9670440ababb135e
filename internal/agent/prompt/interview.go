package prompt

import (
	"fmt"
	"strings"
)

const interview = `Help me write %[1]s. An unattended loop of coding agents will build from that file, with nobody to ask, so it must settle what they would otherwise guess.

1. Look at this project first, and at %[1]s if it exists. Do not ask me what the files can tell you.
2. Ask me about what is still open, one question at a time, each with the answer that you would choose. Find out who it is for, what it must do, what it must not do, and what happens on bad input.
3. When nothing that matters is open, write %[1]s with these parts: the goal; numbered requirements, each one testable and with a Given/When/Then example; constraints; what is out of scope; and the commands that prove the work is done. If the file exists, keep what I have not asked you to change.
4. Tell me what you assumed, and revise until I agree.

Change no other file, and build nothing.

`

// Interview returns what opens a talk in which an agent and a person draft requirements.
func Interview(file, idea string) string {
	if idea = strings.TrimSpace(idea); idea == "" {
		return fmt.Sprintf(interview, file) + "Begin by asking me what I want to build."
	}
	return fmt.Sprintf(interview, file) + "My idea: " + idea
}
