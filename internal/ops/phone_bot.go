package ops

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/phone"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A Bot is one of Telegram's.
type Bot struct {
	API, Token string
	// Chat is the only one that it obeys.
	Chat int64
	// Timeout is for [Lookout.PassOver], and Checkin the time between reports of work under way. 0 is never.
	Timeout, Checkin time.Duration
	Line             phone.Line
}

var botToken = lazy.Compile(`^\d+:[\w-]+$`)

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
	api := strings.TrimRight(cmp.Or(jobenv.Token(botAPIVar), p.settings.BotAPI.Text, paired.API, "https://api.telegram.org"), "/")
	if api != paired.API {
		// The kept token goes to no other server, whatever the project's file may name.
		paired = phone.Pairing{}
	}
	bot := Bot{
		API:     api,
		Token:   strings.TrimSpace(cmp.Or(token, jobenv.Token(botTokenVar), p.settings.BotToken.Text, paired.Token)),
		Timeout: p.settings.Timeout, Checkin: p.settings.Checkin,
	}
	if bot.Token == "" || bot.id() == paired.Bot {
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
