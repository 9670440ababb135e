// Package bot holds `ralph bot`.
package bot

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/chat"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// Command is `ralph bot`.
func Command() *cli.Command {
	return &cli.Command{
		Name:        "bot",
		Usage:       "get questions and endings on a phone, and answer there",
		Description: cmdline.Examples("ralph bot onboard", "ralph bot test"),
		Subcommands: []*cli.Command{{
			Name: "onboard", Usage: "pair a Telegram chat with this project",
			Description: cmdline.Examples("ralph bot onboard --token 123456:ABC", "ralph bot onboard --chat-id 987654"),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "token", Usage: "keep the bot's `TOKEN`, from @BotFather, in ~/.ralph"},
				&cli.Int64Flag{Name: "chat-id", DefaultText: "the one that sends a code", Usage: "pair the chat `ID`"},
			},
			Before: cmdline.CheckOperandCount, Action: onboardAction,
		}, {
			Name: "status", Usage: "check that Telegram and ntfy can be reached, and take answers",
			Description: cmdline.Examples("ralph bot status"),
			Before:      cmdline.CheckOperandCount, Action: statusAction,
		}, {
			Name: "test", Usage: "send a message to the phone", ArgsUsage: "[MESSAGE]",
			Description: cmdline.Examples(`ralph bot test "Hello"`),
			Before:      cmdline.CheckOperandCount, Action: testAction,
		}, {
			Name: "daemon", Usage: "keep the phone in touch while no run or queue does",
			Description: cmdline.Examples("ralph bot daemon"),
			Before:      cmdline.CheckOperandCount, Action: daemonAction,
		}},
	}
}

func onboardAction(c *cli.Context) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	phone, err := cmdline.Caller(c).Phone(cmdline.Config(c))
	if err != nil {
		return err
	}
	bot, err := phone.FindBot(c.String("token"))
	if err != nil {
		return err
	}
	bot.Chat, err = chat.Pair(ctx, phone, bot, c.Int64("chat-id"), func(name, code string) {
		// The wait below ends by itself if nobody reads this.
		_ = cmdline.PrintPlain(c, fmt.Sprintf("Within 10 minutes, send @%s this code: %s\nOr open https://t.me/%[1]s?start=%[2]s\n", name, code))
	})
	if ctx.Err() != nil {
		return cmdline.ExitInterrupted
	} else if err != nil {
		return err
	}
	paired, err := phone.Pair(bot)
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, describe(paired, bot))
}

func describe(p ops.Paired, bot ops.Bot) string {
	text := fmt.Sprintf("The chat %d is paired, in %s.\n", bot.Chat, p.File)
	if p.Former != "" {
		text += "A bot serves one project, so " + p.Former + " has it no more.\n"
	}
	if !p.Enabled {
		return text + "Next: add `RObot: {enabled: true}` to ralph.yml\n"
	}
	return text + "Next: ralph bot status\n"
}

// workingPhone refuses one that reaches nobody.
func workingPhone(c *cli.Context) (ops.Phone, error) {
	phone, err := cmdline.Caller(c).Phone(cmdline.Config(c))
	cmdline.WarnOfPhone(phone)
	if err == nil && phone.Bot == nil && phone.Topic == nil {
		err = errors.New("no phone is set up; set notify.ntfy.url, or RObot.enabled after `ralph bot onboard`")
	}
	return phone, err
}

func statusAction(c *cli.Context) error {
	phone, err := workingPhone(c)
	if err != nil {
		return err
	}
	return printFindings(c, chat.Check(c.Context, phone))
}

func testAction(c *cli.Context) error {
	phone, err := workingPhone(c)
	if err != nil {
		return err
	}
	return printFindings(c, chat.Say(c.Context, phone, cmp.Or(c.Args().First(), "This is a test from ralph.")))
}

func printFindings(c *cli.Context, found []chat.Finding) (err error) {
	for _, f := range found {
		if f.Err != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", f.Service, f.Err))
		} else {
			err = errors.Join(err, cmdline.PrintPlain(c, f.Service+": "+f.Text+"\n"))
		}
	}
	return err
}

func daemonAction(c *cli.Context) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	phone, err := workingPhone(c)
	if err != nil {
		return err
	}
	defer chat.Open(ctx, phone, chat.Options{Warn: cmdline.Warn, Continues: true})()
	err = cmdline.PrintPlain(c, "The phone is in touch with "+phone.Project()+" until Ctrl-C.\n")
	<-ctx.Done()
	return err
}
