package run_test

import "testing"

func TestQuestionsOnAPlainTerminal(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, map[string]string{
		"ralph.yml": `version: 1
cli: {backend: script, script: agent.yml}
hats:
  owner: {triggers: [task.start], ask: {question: 'Which colour?', choices: [paint.red, paint.green]}}
  painter: {triggers: [paint.*], publishes: [painted], instructions: Paint.}
  inspector: {triggers: [painted], ask: {question: 'Good enough?', choices: [LOOP_COMPLETE]}}
`,
		"agent.yml": `painter:
  - {prompt: "It's two, please", emit: painted}
  - {prompt: like moss, emit: {human.interact: "How many coats?"}}
`,
	})
	term.enter("ralph run -p shed --no-tui; echo exit $?")
	term.shows(`Which colour\?`, `2\. paint.green`)
	term.enter("blue")
	term.shows(`"blue" is not one of the choices`)
	term.enter("2 like moss")
	term.shows(`painter asks: How many coats\?`)
	term.enter("It's two, please")
	term.shows(`Good enough\?`)

	// An interrupt keeps the question, and another terminal may answer it.
	term.press("C-c")
	term.shows(`Next: ralph run --continue`)
	term.enter("clear; ralph run --continue --no-tui; echo exit $?")
	term.shows(`Good enough\?`)
	term.run("ralph", "answer", "1")
	term.shows(`^exit 0$`)
	term.restored()
}
