package tools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/contracts"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/tools/testreport"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// faultStatuses lets a workflow branch on why a proof does not hold.
var faultStatuses = map[redgreen.Fault]cmdline.ExitStatus{redgreen.Unproved: 1, redgreen.NoRunner: 3, redgreen.NotRed: 4, redgreen.TestsChanged: 5}

func testToolsCommand() *cli.Command {
	ignore := ignoreFlag()
	allowEdits := cmdline.Toggle("allow-edits", "let tests that went green be edited, if they also pass as they were")
	namedOnly := cmdline.Toggle("named-only", "judge the named tests alone, and leave the earlier ones to ralph prove")
	preserves := cmdline.Toggle("preserves", "the work adds no behaviour, so it needs no test but guards")
	return &cli.Command{
		Name:        "test",
		Usage:       "run the project's tests, and prove them red and then green",
		Description: cmdline.Examples("ralph tools test baseline", "ralph tools test red test_parses_empty", "ralph tools test green"),
		Subcommands: []*cli.Command{
			testTool("detect", "", "print the test command and its runner", detectSuite),
			testTool("run", "", "run the tests and print each result", runSuite),
			testTool("baseline", "", "record how the tests stand before any work", proving(proveBaseline)),
			testTool("red", "[NAME...]", "prove that new tests fail without the code", proving(proveRed), ignore, namedOnly, preserves,
				&cli.StringSliceFlag{Name: "contracts", Usage: "take names from the data contracts in `FILE`"},
				&cli.StringFlag{Name: "fallback", Usage: "run `COMMAND` if no test command is known or detected"},
				cmdline.Toggle("strong", "refuse tests that only fail to compile or load")),
			testTool("green", "", "prove that those tests now pass unchanged, and the earlier ones too", proving(proveGreen), ignore, namedOnly, preserves, allowEdits),
			testTool("check", "", "prove that every test that passed earlier still does", proving(proveNoRegression), ignore, allowEdits),
			proveStepCommand(), declareCommand(), approveCommand(),
			{
				Name: "forget", Usage: "withdraw this scope's proofs, when its work is set aside",
				Description: cmdline.Examples("ralph tools test forget"), Action: proving(forgetProofs),
			},
		},
	}
}

func ignoreFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "ignore", Usage: "let the earlier test `NAME` fail or vanish"}
}

// testTool makes a command that runs tests, and ends them if it is interrupted.
func testTool(name, operands, usage string, action cli.ActionFunc, flags ...cli.Flag) *cli.Command {
	return &cli.Command{
		Name: name, ArgsUsage: operands, Usage: usage, HideHelpCommand: true,
		Description: cmdline.Examples("ralph tools test " + name + strings.Replace(operands, "[NAME...]", " test_parses_empty", 1)),
		Flags: append(flags,
			&cli.StringFlag{Name: "command", Usage: "the shell `COMMAND` that runs the tests (default: the one used so far, proof.command, or detected)"},
			&cli.StringFlag{Name: "runner", Usage: "the `TOOL` behind the command: " + strings.Join(testreport.Runners(), ", ")},
			&cli.StringFlag{Name: "junit", Usage: "read the JUnit XML files that match `GLOB`"},
			cmdline.DurationFlag("timeout", "stop the tests after `DURATION`", 30*time.Minute),
		),
		Action: func(c *cli.Context) error {
			if operands == "" && c.NArg() > 0 {
				return cmdline.CheckOperandCount(c)
			}
			var stop context.CancelFunc
			c.Context, stop = cmdline.InterruptibleTool(c.Context)
			defer stop()
			return action(c)
		},
	}
}

func suiteOf(c *cli.Context) testreport.Suite {
	return testreport.Suite{Command: strings.TrimSpace(c.String("command")), Runner: c.String("runner"), JUnit: c.String("junit")}
}

// proofSettings returns the run's `proof` section, or by hand the project's.
// The helpers need no configuration, so one that cannot be read stops none.
func proofSettings(c *cli.Context) hats.Proof {
	if run, _ := job.FromEnv(); run != nil {
		return run.Rules.Proof
	}
	settings, err := prove.SettingsOnDisk(config.Request{Configs: c.StringSlice("config"), Default: os.Getenv(config.DefaultVar)})
	if err != nil {
		cmdline.Notify("the settings under `proof` are not used until this is mended:\n" + err.Error())
	}
	return settings
}

// configuredSuite fills in from the settings what the flags leave open.
func configuredSuite(c *cli.Context) testreport.Suite {
	suite := suiteOf(c)
	if suite.Command == "" {
		settings := proofSettings(c)
		suite = testreport.Suite{Command: settings.Command, Runner: cmp.Or(suite.Runner, settings.Runner), JUnit: cmp.Or(suite.JUnit, settings.JUnit)}
	}
	return suite
}

// quickIn returns the quicker command, which is for a task's own tests.
func quickIn(c *cli.Context, run job.Context) string {
	if c.Bool("named-only") && run.Scope != "" {
		return run.Rules.Proof.TaskCommand
	}
	return ""
}

// resolveSuite answers for the command if there is no runner.
func resolveSuite(c *cli.Context) (testreport.Suite, error) {
	suite, err := configuredSuite(c).Resolve(".")
	if errors.Is(err, testreport.ErrNoRunner) {
		err = printVerdict(c, redgreen.Verdict{Outcome: job.Outcome{Summary: err.Error()}, Fault: redgreen.NoRunner})
	}
	return suite, err
}

func detectSuite(c *cli.Context) error {
	suite, err := resolveSuite(c)
	if err != nil {
		return err
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		testreport.Suite
	}{job.Outcome{Summary: "tests run with " + suite.Command}, suite})
}

func runSuite(c *cli.Context) error {
	suite, err := resolveSuite(c)
	if err != nil {
		return err
	}
	report, err := suite.Run(c.Context, testreport.Options{Dir: ".", Timeout: c.Duration("timeout")})
	if err != nil {
		return err
	}
	verdict := redgreen.Passing(suite, report)
	return exitWith(c, faultStatuses[verdict.Fault], struct {
		redgreen.Verdict
		testreport.Results
	}{verdict, report.Results})
}

// proving makes the action of a command that ends in a verdict.
func proving(judge func(*cli.Context, redgreen.Prover) (redgreen.Verdict, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		repo, err := helperRepo()
		if err != nil {
			return err
		}
		run, err := ledgerContext()
		if err != nil {
			return err
		}
		prover := redgreen.Prover{
			Repo: repo, Run: run, Suite: configuredSuite(c), Quick: quickIn(c, run), Timeout: c.Duration("timeout"),
			Ignore: c.StringSlice("ignore"), NamedOnly: c.Bool("named-only"), Preserves: c.Bool("preserves"),
		}
		// By hand, an earlier --command still holds.
		if run.RunID == "" && suiteOf(c) == (testreport.Suite{}) {
			prover.Suite, prover.Configured = testreport.Suite{}, prover.Suite
		}
		verdict, err := judge(c, prover)
		if err != nil {
			return err
		}
		return printVerdict(c, verdict)
	}
}

func printVerdict(c *cli.Context, verdict redgreen.Verdict) error {
	return exitWith(c, faultStatuses[verdict.Fault], verdict)
}

func proveBaseline(c *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
	return p.Baseline(c.Context)
}

func proveRed(c *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
	set := contracts.Read(c.StringSlice("contracts"), guardedFiles(c))
	names := slices.Concat(c.Args().Slice(), set.Names)
	switch {
	case len(set.Problems) > 0:
		return redgreen.WellFormed(set), nil
	case len(names) == 0 && !c.Bool("preserves"):
		return redgreen.Verdict{}, errors.New("name the new tests, or give --contracts FILE")
	}
	p.Fallback = strings.TrimSpace(c.String("fallback"))
	return p.Red(c.Context, names, set.Guards, c.Bool("strong"))
}

func guardedFiles(c *cli.Context) []string {
	if c.Bool("preserves") {
		return c.StringSlice("contracts")
	}
	return nil
}

func proveGreen(c *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
	return p.Green(c.Context, c.Bool("allow-edits"))
}

func proveNoRegression(c *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
	return p.Check(c.Context, c.Bool("allow-edits"))
}

func forgetProofs(_ *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
	return redgreen.Verdict{Outcome: job.Outcome{Summary: "withdrew this scope's proofs"}}, p.Forget()
}
