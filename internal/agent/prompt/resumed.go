package prompt

// Resumed returns what an agent is told as its conversation is taken up again.
// The turn must hold only the guidance, answers and notes that are new to it.
// Whole is the file that has the prompt which a fresh agent would get.
func Resumed(p Parts, whole string) string {
	var b builder
	b.WriteString("Your turn is not over. Look at what is done already, finish the rest, and then report with `ralph emit`, even if you did before. " +
		"Commands that you left running have been ended. If you no longer have your instructions, they are in " + whole + "\n")
	b.section("What happened", p.Turn.Again)
	b.section("Ending your turn", p.emitting())
	b.section("What the user has answered meanwhile", answers(p.Turn.Answers))
	b.section("New guidance from the user, which overrides all else", bullets(p.Turn.Guidance))
	b.section("New notes", p.events(p.Turn.Notes))
	return b.String()
}
