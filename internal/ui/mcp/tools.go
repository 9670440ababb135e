package mcp

import "github.com/ralph/ralph/internal/view/report"

const stopTool = "run_stop"

// tools lists all that there are. A model chooses among them by these words alone.
func (s *server) tools() []tool {
	return []tool{
		define[checked]("preflight", acts, `Find what would go wrong with a run before starting it: the settings, the workflow, the agent CLI, git and the prompt. `+
			`Give the arguments that you will give to run_start. It changes nothing, and costs nothing unless rehearse is set. `+
			`If "passed" is false, each failed check's message says what to mend.`, preflight),
		define[proved]("prove", acts, `Judge a change by its tests: that new tests fail before it and pass after it, and that no old test broke or was weakened. `+
			`It needs no run and calls no model, so use it on your own work too. By default it judges the commits of the current branch; `+
			`give head "worktree" for uncommitted work. It runs the tests several times in a copy of the project, which may take minutes. `+
			`"holds" is the verdict, and each of "problems" has a cure.`, prove),
		define[started]("run_start", acts, `Start a run: another coding agent works on the prompt, turn after turn, until it is done or a limit is reached. `+
			`That edits the project and spends the user's money. It returns the run's id once it is under way; follow it with run_wait. `+
			`If another run has the checkout, this one gets a git worktree, and other tools need its id.`, s.start),
		define[status]("run_status", looks, `Say at once what a run is doing, or how it ended. "state" is running, waiting, paused, completed, stopped, crashed or none; `+
			`"reason" and "detail" say why, and "next" is what to do. "questions" lists the open ones, each with a ticket for run_answer. `+
			`"mark" says how far the work is proved.`, s.status),
		define[status]("run_wait", looks, `Wait until a run ends or can do nothing without an answer, but for at most 45 seconds, and then reply as run_status does. `+
			`If "live" is true and there is no question, the run goes on: call this again, or do something else meanwhile.`, onRun(s, wait)),
		define[logs]("run_logs", looks, `Read what a run's agent was told and what it printed, with the output of the commands and gates that followed. `+
			`By default that is the last turn and whatever is running. Use it to find why a turn or a gate failed.`, onRun(s, logsOf)),
		define[report.Report]("run_report", looks, `Say what a run did, and how far each task is proved: commits, the checks that ralph itself ran, requirements, changed tests, `+
			`open findings, assumptions and cost. Read it before you tell the user that the work is done: a run can complete with "mark" unverified. `+
			`The first page has the summary, and long lists such as jobs and events come last.`, onRun(s, reportOn)),
		define[receipt]("run_steer", acts, `Give a run guidance, which every later turn of its agents is shown. It does not interrupt the running turn, and answers no question. `+
			`A stopped run gets it when it is continued. For a run that has completed, use run_continue with reopen.`, onRun(s, steer)),
		define[receipt]("run_answer", acts, `Answer a question that a run has open. The question is for the user: ask them, unless they have left it to you. `+
			`Give the ticket if you have it: then an answer that comes late or twice is refused, and cannot reach the next question. `+
			`A run that had ended only to ask goes on by itself.`, s.answer),
		define[receipt](stopTool, acts, `Stop a live run when its running turn ends, or with now at once. Its work is kept, and run_continue takes it further.`, onRun(s, stop)),
		define[started]("run_continue", acts, `Go on with a run that stopped or crashed, or with reopen change the work of one that completed. It spends the user's money. `+
			`The run keeps its prompt and settings, so give only what is to change. No budget is refilled: after a limit, raise it as the run's "next" shows. `+
			`It returns once the run is under way; follow it with run_wait.`, s.resume),
		define[message]("queue_add", acts, `Check specs and add them to the project's queue, all or none. Each will get a copy of the project, a run and a proved branch of its own. `+
			`This starts nothing: the queue works when the user types "ralph queue run", or if that is running already.`, addToQueue),
		define[queued]("queue_list", looks, `List the queue's entries, with the state, branch, level of proof, pull request and cost of each. `+
			`The run tools take the id of an entry that has begun.`, s.queue),
	}
}
