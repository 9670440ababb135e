package grammar

// These two once loaded with a warning whatever they held, so they are lenient.

// Notify is the section that names a topic of ntfy.
var Notify = object("notify", "Where questions and endings are sent. See [a phone](phone.md).",
	object("ntfy", "A topic of an ntfy server, or just its URL.",
		key("url", Prose, "The topic's URL."),
	).short("url"),
).lenient()

// Robot is the section of the Telegram bot.
var Robot = object("RObot", "The Telegram bot, once `ralph bot onboard` has paired a chat.",
	key("enabled", Bool, "Use the bot.").or(false),
	key("timeout_seconds", Duration, "How long an agent's own question waits before the agent goes on unanswered. 0 is for ever.").or(0),
	key("checkin_interval_seconds", Duration, "How often the status of work under way is sent. 0 is never.").or(0),
	object("telegram", "How to reach it.",
		key("bot_token", Prose, "Its token. `RALPH_TELEGRAM_BOT_TOKEN` wins."),
		key("api_url", Prose, "Another server than Telegram's own. `RALPH_TELEGRAM_API_URL` wins."),
	),
	ignored("mode", "the bot is always Telegram's"),
).short("enabled").lenient()

// IsPhone reports that a key of a file, however it is spelt, is one of those sections.
func IsPhone(name string) bool {
	f := File.Like(name)
	return f == Notify || f == Robot
}
