package ops

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/lang/config"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// The variables of the phone.
const (
	botTokenVar  = "RALPH_TELEGRAM_BOT_TOKEN"
	botAPIVar    = "RALPH_TELEGRAM_API_URL"
	ntfyTokenVar = "RALPH_NTFY_TOKEN"
)

// WithholdPhoneTokens keeps them from all that this process starts, but for hooks and another ralph.
func WithholdPhoneTokens() { jobenv.Withhold(botTokenVar, ntfyTokenVar) }

// A Phone is how a project's user is reached. The zero one reaches nobody.
type Phone struct {
	// Topic and Bot are nil unless they are set up.
	Topic    *Topic
	Bot      *Bot
	Warnings hats.Diagnostics
	// Caller stands in the checkout, and acts for whoever has the phone.
	Caller Caller

	checkout *workspace.Workspace
	settings config.Phone
}

// Answers reports that an answer can come by the phone, so that it is worth staying for one.
func (p Phone) Answers() bool { return p.Bot != nil || p.Topic != nil && p.Topic.Answers() }

// Project names the project for a person.
func (p Phone) Project() string { return filepath.Base(p.checkout.Root) }

// AtWork lists the runs that a process is driving.
func (p Phone) AtWork() (runs []Run) {
	for _, tree := range append([]*workspace.Workspace{p.checkout}, p.checkout.ParallelsToRead()...) {
		if holder := tree.Holder(); holder != nil && holder.Run != "" {
			if run, err := p.Caller.Find(holder.Run); err == nil {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// Phone reads the settings as they now are. It asks no server.
func (c Caller) Phone(cfg Config) (Phone, error) {
	checkout, err := c.checkoutTo("use the phone")
	if err != nil {
		return Phone{}, err
	}
	return c.phoneOf(checkout, c.settingsFrom(checkout.Root, cfg).Configs), nil
}

// addPhoneWarnings is for a check that starts no run, and so opens no phone.
func (c Caller) addPhoneWarnings(workflow *hats.Workflow, cfg Config) {
	if p, err := c.Phone(cfg); err == nil {
		workflow.Warnings = append(workflow.Warnings, p.Warnings...)
	}
}

// Phone returns that of the run's project.
func (s *Session) Phone() Phone {
	checkout, err := s.Run.Workspace.Checkout()
	if err != nil {
		return Phone{}
	}
	sources := cmp.Or(s.opening.Setup.Sources, s.opened.Player.Setup.Sources, &hats.Sources{})
	return s.Run.caller.ownPhone(checkout, projectFiles(*sources))
}

// QueuePhone returns that of the queue. As for the forge, the latest entry's settings stand for all.
func (c Caller) QueuePhone() Phone {
	checkout, err := c.checkout()
	if err != nil {
		return Phone{}
	}
	var latest Config
	if q, err := stored.Of(checkout).Read(); err == nil {
		checkout, latest = latestSettings(checkout, q)
	}
	return c.ownPhone(checkout, latest.Configs)
}

// ownPhone gives none to work that an agent or a test suite has started.
func (c Caller) ownPhone(checkout *workspace.Workspace, configs []string) Phone {
	if p := c.phoneOf(checkout, configs); p.Topic == nil && p.Bot == nil || c.Job.Root == "" && c.permit("use the phone", checkout) == nil {
		return p
	}
	return Phone{}
}

func (c Caller) phoneOf(checkout *workspace.Workspace, configs []string) Phone {
	c.Dir, c.Root = checkout.Root, checkout.Root
	p := Phone{Caller: c, checkout: checkout, settings: config.ReadPhone(c.ConfigRequest(Config{Configs: configs}, nil))}
	if p.settings.Ntfy.Text != "" {
		p.findTopic()
	}
	if p.settings.Robot.Text != "" {
		p.findBot()
	}
	return p
}

func (p *Phone) warn(at config.Located, message string) {
	if !p.settings.Quiet {
		p.Warnings = append(p.Warnings, hats.Diagnostic{Severity: hats.Warning, Rule: "phone", Pos: at.Pos, Message: message})
	}
}

func (p Phone) top() string {
	if p.checkout.Repo == nil {
		return p.checkout.Root
	}
	return p.checkout.Repo.Top
}

// exposes reports that a value is in a file of the project, which agents read and snapshots hold.
func (p Phone) exposes(value config.Located) bool {
	return value.Text != "" && terms.Locate(p.top(), files.From(p.checkout.Root, value.Pos.File)) != ""
}

// webAddress accepts no password and no query, which would be shown with the server's name.
func webAddress(text string) (*url.URL, bool) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	return u, err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}
