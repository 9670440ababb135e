package command

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/author"
	"github.com/ralph/ralph/internal/ui/command/bot"
	"github.com/ralph/ralph/internal/ui/command/check"
	"github.com/ralph/ralph/internal/ui/command/judge"
	"github.com/ralph/ralph/internal/ui/command/loops"
	"github.com/ralph/ralph/internal/ui/command/mcp"
	"github.com/ralph/ralph/internal/ui/command/move"
	"github.com/ralph/ralph/internal/ui/command/queue"
	"github.com/ralph/ralph/internal/ui/command/run"
	"github.com/ralph/ralph/internal/ui/command/setup"
	"github.com/ralph/ralph/internal/ui/command/steer"
	"github.com/ralph/ralph/internal/ui/command/tools"
	"github.com/ralph/ralph/internal/ui/command/views"
	"github.com/ralph/ralph/internal/ui/command/web"
)

// groups returns the commands that the help lists, in its order.
func groups() [][]*cli.Command {
	return [][]*cli.Command{
		group("Start here", setup.DemoCommand(), setup.InitCommand(), run.Command(), queue.Command(), views.StatusCommand(), web.Command()),
		group("Prepare and check", setup.PlanCommand(), check.PreflightCommand(), check.DoctorCommand(), judge.ProveCommand()),
		group("Follow a run", views.ReportCommand(), views.LogsCommand(), views.EventsCommand(), run.TUICommand(), run.WaitCommand()),
		group("Steer a run", steer.AnswerCommand(), steer.GuidanceCommand(), steer.AmendCommand(), steer.PauseCommand(),
			run.ResumeCommand(), steer.RetryCommand(), steer.StopCommand(), steer.RewindCommand()),
		group("Manage runs", loops.Command(), loops.CleanCommand(), move.ExportCommand(), move.ImportCommand()),
		group("Write workflows", author.WorkflowsCommand(), author.HatsCommand(), check.TestCommand(), check.HooksCommand(), author.SchemaCommand()),
		group("For agents and scripts", steer.EmitCommand(), steer.WaveCommand(), tools.Command()),
		group("Phone, editor and shell", bot.Command(), mcp.Command(), completionsCommand()),
	}
}

func group(title string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = title
	}
	return commands
}

// groupedHelp keeps the groups in our order. The library would sort them by title.
func groupedHelp() string {
	return strings.Replace(cli.AppHelpTemplate, `{{template "visibleCommandCategoryTemplate" .}}`, `
{{- $group := ""}}{{range .VisibleCommands}}{{if .Category}}{{if ne .Category $group}}{{if $group}}
{{end}}{{$group = .Category}}
   {{$group}}:{{end}}
     {{printf "%-12s" .Name}} {{.Usage}}{{end}}{{end}}`, 1)
}
