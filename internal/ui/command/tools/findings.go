package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/findings"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// The exit statuses of `findings record`, beside 0 for approval.
const (
	exitNeedsWork      cmdline.ExitStatus = 1
	exitUnreviewed     cmdline.ExitStatus = 3
	exitVerdictMissing cmdline.ExitStatus = 4
)

func findingsCommand() *cli.Command {
	return &cli.Command{
		Name:        "findings",
		Usage:       "keep a review's findings and replies from round to round",
		Description: cmdline.Examples("ralph tools findings record api < review.json", "ralph tools findings show api --format markdown"),
		Subcommands: []*cli.Command{{
			Name: "record", ArgsUsage: "REVIEW", Action: onReview(recordRound),
			Usage:       "take a round of reviews from standard input; exit 0 only if it approves",
			Description: cmdline.Examples("ralph tools findings record api --write 'reviews/round-{round}' < review.json"),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "source", Value: "reviewer", Usage: "the `NAME` of a lone reviewer"},
				&cli.StringFlag{Name: "write", Usage: "save each review as Markdown in the folder or .md file `PATH`, which may hold {round} and {source}"},
			},
		}, {
			Name: "reply", ArgsUsage: "REVIEW", Action: onReview(recordReplies),
			Usage:       "take a fixer's replies from standard input",
			Description: cmdline.Examples("ralph tools findings reply api < replies.json"),
		}, {
			Name: "fixed-in", ArgsUsage: "REVIEW COMMIT", Action: onReview(recordFixCommit),
			Usage:       "name the commit that holds the fixes so far",
			Description: cmdline.Examples("ralph tools findings fixed-in api 1a2b3c4"),
		}, {
			Name: "close", ArgsUsage: "REVIEW [ID...]", Action: onReview(closeFindings),
			Usage:       "close findings on a person's word",
			Description: cmdline.Examples("ralph tools findings close api F1 F3", "ralph tools findings close api --all"),
			Flags:       []cli.Flag{cmdline.Toggle("all", "close every open finding")},
		}, {
			Name: "show", ArgsUsage: "REVIEW", Action: onReview(showReview),
			Usage:       "print a review with its history",
			Description: cmdline.Examples("ralph tools findings show api"),
			Flags:       []cli.Flag{cmdline.FormatFlag("json", "markdown")},
		}, {
			Name: "history", ArgsUsage: "REVIEW", Action: onReview(printHistory),
			Usage:       "print the findings and replies so far as one JSON string, to be a reviewer's event",
			Description: cmdline.Examples("ralph tools findings history api"),
		}, {
			Name: "list", Action: listReviews,
			Usage:       "print every review of the run",
			Description: cmdline.Examples("ralph tools findings list"),
		}, {
			Name: "report", ArgsUsage: "REVIEW", Action: onReview(reportReview),
			Usage:       "write a review's summary and its unresolved list",
			Description: cmdline.Examples("ralph tools findings report api --summary summary.md --unresolved unresolved.md"),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "summary", Usage: "write rounds, counts, fixes and leftovers to `FILE`"},
				&cli.StringFlag{Name: "unresolved", Usage: "write what is open to `FILE`; with nothing open there is no such file"},
				cmdline.Toggle("stop-at-critical", "exit 1 if a CRITICAL finding is open"),
			},
		}},
	}
}

// A reviewCall is a command's view of the review that its first operand names.
type reviewCall struct {
	*cli.Context
	store  findings.Store
	review *findings.Review
}

func onReview(action func(*reviewCall) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().First() == "" || c.NArg() > 1 && c.Command.ArgsUsage == "REVIEW" {
			return cmdline.OperandsError(c)
		}
		run, err := ledgerContext()
		if err != nil {
			return err
		}
		call := &reviewCall{Context: c, store: findings.Open(run)}
		if call.review, err = call.store.Load(c.Args().First()); err != nil {
			return err
		}
		return action(call)
	}
}

func (c *reviewCall) add(entry findings.Entry) (err error) {
	c.review, err = c.store.Add(c.review.Name, entry)
	return err
}

func (c *reviewCall) addAndPrint(entry findings.Entry) error {
	if err := c.add(entry); err != nil {
		return err
	}
	return c.print()
}

func (c *reviewCall) print() error { return cmdline.PrintJSON(c.App.Writer, c.review.Standing()) }

func recordRound(c *reviewCall) error {
	payload, err := readPayload(c.Context)
	if err != nil {
		return err
	}
	if err := c.add(findings.Entry{Round: findings.ParseOpinions(payload, c.String("source"))}); err != nil {
		return err
	}
	if path := c.String("write"); path != "" && !c.review.Unreviewed() {
		if err := c.review.WriteRound(path); err != nil {
			return err
		}
	}
	return exitWith(c.Context, statusOfRound(c.review), c.review.Standing())
}

func statusOfRound(review *findings.Review) cmdline.ExitStatus {
	switch {
	case review.Approved():
		return 0
	case review.Unreviewed():
		return exitUnreviewed
	case review.NeedsWork():
		return exitNeedsWork
	}
	return exitVerdictMissing
}

func recordReplies(c *reviewCall) error {
	payload, err := readPayload(c.Context)
	if err != nil {
		return err
	}
	replies, err := findings.ParseReplies(payload)
	if err != nil {
		return err
	}
	if err := c.add(findings.Entry{Replies: replies}); err != nil {
		return err
	}
	// A stray id must not cost the other replies, or stop the next review.
	for _, reply := range replies {
		if err := c.mustHave(reply.ID); err != nil {
			cmdline.Notify("left out a reply: " + err.Error())
		}
	}
	return c.print()
}

func recordFixCommit(c *reviewCall) error {
	if c.NArg() != 2 {
		return cmdline.OperandsError(c.Context)
	}
	return c.addAndPrint(findings.Entry{Commit: c.Args().Get(1)})
}

func closeFindings(c *reviewCall) error {
	ids := c.Args().Tail()
	if c.Bool("all") {
		ids = c.review.OpenIDs()
	} else if len(ids) == 0 {
		return errors.New("name the findings to close, or give --all")
	}
	for _, id := range ids {
		if err := c.mustHave(id); err != nil {
			return err
		}
	}
	return c.addAndPrint(findings.Entry{Close: ids})
}

func (c *reviewCall) mustHave(id string) error {
	if c.review.Find(id) == nil {
		return fmt.Errorf("review %q has no finding %q (open: %s)", c.review.Name, id, cmp.Or(strings.Join(c.review.OpenIDs(), ", "), "none"))
	}
	return nil
}

func showReview(c *reviewCall) error {
	if cmdline.WantsJSON(c.Context) {
		return c.print()
	}
	return cmdline.PrintPlain(c.Context, c.review.History())
}

// printHistory prints JSON because a run hat keeps only the end of other output.
func printHistory(c *reviewCall) error {
	history := ""
	if c.review.Round > 0 {
		history = c.review.History()
	}
	return cmdline.PrintJSON(c.App.Writer, history)
}

func listReviews(c *cli.Context) error {
	run, err := ledgerContext()
	if err != nil {
		return err
	}
	reviews, err := findings.Open(run).All()
	if err != nil {
		return err
	}
	list := []findings.Standing{}
	for _, review := range reviews {
		list = append(list, review.Standing())
	}
	return cmdline.PrintJSON(c.App.Writer, map[string][]findings.Standing{"reviews": list})
}

func reportReview(c *reviewCall) error {
	// A review that never took place must still be in the list, as not approved.
	if len(c.review.Opinions) == 0 {
		if err := c.add(findings.Entry{}); err != nil {
			return err
		}
	}
	var summaryErr, listErr error
	if path := c.String("summary"); path != "" {
		summaryErr = files.Replace(path, []byte(c.review.Report()), 0o644)
	}
	if path := c.String("unresolved"); path != "" {
		listErr = c.review.WriteUnresolved(path)
	}
	if err := errors.Join(summaryErr, listErr); err != nil {
		return err
	}
	standing := c.review.Standing()
	critical := slices.IndexFunc(standing.OpenFindings, func(f job.Finding) bool { return f.Severity == findings.Critical })
	if critical < 0 || !c.Bool("stop-at-critical") {
		return c.print()
	}
	finding := standing.OpenFindings[critical]
	standing.Summary = fmt.Sprintf("the review %s leaves a CRITICAL finding open, %s: %s", c.review.Name, finding.ID, finding.Text)
	return exitWith(c.Context, exitNeedsWork, standing)
}
