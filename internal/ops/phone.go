package ops

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/phone"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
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

// A Topic is one of an ntfy server.
type Topic struct {
	Server, Name, Token string
	// Secret reports that its name can be neither guessed nor read in the project.
	Secret bool
	Line   phone.Line
}

// A Bot is one of Telegram's.
type Bot struct {
	API, Token string
	// Chat is the only one that it obeys.
	Chat int64
	// Timeout is for [Lookout.PassOver], and Checkin the time between reports of work under way. 0 is never.
	Timeout, Checkin time.Duration
	Line             phone.Line
}

// Answers reports that an answer can come by the phone, so that it is worth staying for one.
func (p Phone) Answers() bool { return p.Bot != nil || p.Topic != nil && p.Topic.Answers() }

// Answers reports that the topic is secret, or may be closed to strangers. Only its server can confirm the latter.
func (t Topic) Answers() bool { return t.Secret || t.Token != "" }

// Project names the project for a person.
func (p Phone) Project() string { return filepath.Base(p.checkout.Root) }

// Phone reads the settings as they now are. It asks no server.
func (c Caller) Phone(cfg Config) (Phone, error) {
	checkout, err := c.checkoutTo("use the phone")
	if err != nil {
		return Phone{}, err
	}
	cfg = Config(c.settingsFrom(checkout.Root, cfg))
	return c.phoneOf(checkout, cfg.Configs), nil
}

// addPhoneWarnings is for a check that starts no run, and so opens no phone.
func (c Caller) addPhoneWarnings(workflow *hats.Workflow, cfg Config) {
	if p, err := c.Phone(cfg); err == nil {
		workflow.Warnings = append(workflow.Warnings, p.Warnings...)
	}
}

// Phone returns that of the run's project.
func (s *Session) Phone() Phone {
	var configs []string
	for _, file := range cmp.Or(s.opening.Setup.Sources, s.opened.Player.Setup.Sources, &hats.Sources{}).Files {
		if file.Role == hats.RoleProject {
			configs = []string{file.Name}
		}
	}
	checkout, err := s.Run.Workspace.Checkout()
	if err != nil {
		return Phone{}
	}
	return s.Run.caller.ownPhone(checkout, configs)
}

// QueuePhone returns that of the queue. As for the forge, the latest entry's settings stand for all.
func (c Caller) QueuePhone() Phone {
	checkout, err := c.checkout()
	if err != nil {
		return Phone{}
	}
	var configs []string
	if q, err := stored.Of(checkout).Read(); err == nil && len(q.Entries) > 0 {
		latest := q.Entries[len(q.Entries)-1]
		if project, err := projectOf(checkout, latest); err == nil {
			checkout, configs = project, latest.Configs
		}
	}
	return c.ownPhone(checkout, configs)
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

var (
	topicName = lazy.Compile(`^[\w-]{1,64}$`)
	longWord  = lazy.Compile(`[A-Za-z0-9]{16,}`)
	botToken  = lazy.Compile(`^\d+:[\w-]+$`)
)

func (p *Phone) findTopic() {
	setting := p.settings.Ntfy
	page, ok := webAddress(setting.Text)
	if !ok || !topicName().MatchString(path.Base(page.Path)) {
		p.warn(setting, "notify.ntfy.url has no effect; write it as https://SERVER/TOPIC, and put any token in "+ntfyTokenVar)
		return
	}
	name := path.Base(page.Path)
	p.Topic = &Topic{
		Server: strings.TrimSuffix(page.String(), "/"+name), Name: name, Token: strings.TrimSpace(jobenv.Token(ntfyTokenVar)),
		Secret: looksRandom(name) && !p.exposes(setting), Line: phone.LineTo(p.checkout, page.String()),
	}
	if !p.Topic.Answers() {
		p.warn(setting, "no answers are taken from this topic, since it is neither secret nor authenticated; "+
			"name one with 16 or more random letters and digits in ~/.ralph/config.yml alone, or set "+ntfyTokenVar)
	}
}

func looksRandom(name string) bool {
	const digits = "0123456789"
	return slices.ContainsFunc(longWord().FindAllString(name, -1), func(word string) bool {
		// A year at the end does not make words random.
		return strings.ContainsAny(strings.TrimRight(word, digits), digits)
	})
}

// webAddress accepts no password and no query, which would be shown with the server's name.
func webAddress(text string) (*url.URL, bool) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	return u, err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

func (p *Phone) findBot() {
	if p.exposes(p.settings.BotToken) {
		p.warn(p.settings.BotToken, "agents can read this token, and snapshots hold the file; remove the line once `ralph bot onboard` has kept it, or set "+botTokenVar)
	}
	bot, err := p.FindBot("")
	if bot.Chat == 0 && (err == nil || errors.Is(err, errNoBotToken)) {
		err = errors.New("no chat is paired; run `ralph bot onboard`")
	}
	if err != nil {
		p.warn(p.settings.Robot, "RObot has no effect: "+err.Error())
		return
	}
	p.Bot = &bot
}

var errNoBotToken = errors.New("the bot has no token; get one from @BotFather, and set " + botTokenVar + " or give it to `ralph bot onboard --token`")

// FindBot returns the bot with a token, or with none the one that is set up, be it
// enabled or not. Its Chat is 0 unless it is paired with this project.
func (p Phone) FindBot(token string) (Bot, error) {
	if !filepath.IsAbs(p.Caller.Home) {
		return Bot{}, errors.New("pairings are kept in the home folder; set HOME")
	}
	paired, err := phone.PairingsIn(p.Caller.Home).Of(p.top())
	if err != nil {
		return Bot{}, err
	}
	bot := Bot{
		API:     strings.TrimRight(cmp.Or(jobenv.Token(botAPIVar), p.settings.BotAPI.Text, paired.API, "https://api.telegram.org"), "/"),
		Token:   strings.TrimSpace(cmp.Or(token, jobenv.Token(botTokenVar), p.settings.BotToken.Text, paired.Token)),
		Timeout: p.settings.Timeout, Checkin: p.settings.Checkin,
	}
	if bot.API == paired.API && (bot.Token == "" || bot.id() == paired.Bot) {
		bot.Chat = paired.Chat
	}
	switch _, ok := webAddress(bot.API); {
	case !ok:
		return bot, errors.New("the bot's api_url or " + botAPIVar + " must be written as https://SERVER")
	case bot.Token == "":
		return bot, errNoBotToken
	case !botToken().MatchString(bot.Token):
		return bot, errors.New("the bot's token is not of the form 123456:ABC that @BotFather gives; copy it again")
	}
	bot.Line = phone.LineTo(p.checkout, bot.API+"/"+bot.id())
	return bot, nil
}

func (b Bot) id() string {
	id, _, _ := strings.Cut(b.Token, ":")
	return id
}

// Paired is what came of a pairing.
type Paired struct {
	// File holds it. Former is the project that has lost the bot, or "".
	File, Former string
	// Enabled reports that the settings turn the bot on.
	Enabled bool
}

// Pair makes a bot obey its Chat in this project. It keeps the token too, unless a variable holds that.
func (p Phone) Pair(bot Bot) (Paired, error) {
	pairing := phone.Pairing{Project: p.top(), Bot: bot.id(), Chat: bot.Chat, API: bot.API}
	if bot.Token != strings.TrimSpace(jobenv.Token(botTokenVar)) {
		pairing.Token = bot.Token
	}
	file := phone.PairingsIn(p.Caller.Home)
	former, err := file.Set(pairing)
	return Paired{string(file), former, p.settings.Robot.Text != ""}, err
}
