package stream

import (
	"maps"
	"regexp"
	"slices"
	"time"
)

// A Wording tells a failure's class from its text. It only ever sees a CLI's
// own errors, never what a model or a tool said.
type Wording struct {
	Class Class
	// Pattern is a regular expression, matched in any letter case.
	Pattern string
	// Lasts is as in Failure.
	Lasts time.Duration
}

const (
	session = 5 * time.Hour
	day     = 24 * time.Hour
	week    = 7 * day
)

// providerWordings come through any CLI. The first that matches is taken, and
// an HTTP status may overrule it.
var providerWordings = []Wording{
	{Login, `metric: .*limit: 0\b`, 0}, // Google: the plan has none of this model, whatever delay it names
	{UsageLimit, `hour (quota|limit)`, session},
	{UsageLimit, `daily (quota|limit)`, day},
	{UsageLimit, `(requests|tokens|models)[ -]per[ -]day`, day},
	{UsageLimit, `weekly (quota|limit)`, week},
	{UsageLimit, `monthly (quota|limit)`, 0},
	{UsageLimit, `usage[_ ]limit`, 0},
	{UsageLimit, `hit your [\w '’-]*limit`, 0},
	{UsageLimit, `your account.s rate limit`, 0},
	// What has a delay to it is no matter of billing, though it may speak of that.
	{Overload, `(?s)(quota|billing|credit|balance).*(retry|try again) (in|after|at) \d`, 0},
	{Login, `credit balance`, 0},
	{Login, `insufficient[_ ](quota|credit|balance|funds)`, 0},
	{Login, `out of credits`, 0},
	{Login, `spend(ing)? cap\b`, 0},
	{Login, `plan and billing`, 0},
	{Login, `payment required`, 0},
	{UsageLimit, `exhausted your`, 0},

	{ContextOverflow, `context[_ ](window|length)`, 0},
	{ContextOverflow, `prompt is too long`, 0},
	{ContextOverflow, `input token count`, 0},
	{ContextOverflow, `exceeds the maximum length`, 0},

	{Login, `not logged in`, 0},
	{Login, `\b(run|use) /login`, 0},
	{Login, `unauthori[sz]ed`, 0},
	{Login, `unauthenticated`, 0},
	{Login, `auth(entication)? (failed|required)`, 0},
	{Login, `(invalid|set an) auth method`, 0},
	{Login, `invalid authentication`, 0},
	{Login, `(invalid|incorrect|missing|no) (x-)?api[ _-]key`, 0},
	{Login, `api[ _]key (is missing|is invalid|not valid|environment variable)`, 0},

	{Overload, `rate[_ ]limit`, 0},
	{Overload, `too many requests`, 0},
	{Overload, `overloaded`, 0},
	{Overload, `high demand`, 0},
	{Overload, `at capacity`, 0},
	{Overload, `quota exceeded`, 0},
	{Overload, `resource.exhausted`, 0},
	{Overload, `internal (server )?error`, 0},
	{Overload, `service unavailable`, 0},
	{Overload, `bad gateway`, 0},
	{Overload, `empty response`, 0},

	{Network, `connection (error|failed|refused|reset|closed)`, 0},
	{Network, `(cannot|could not|unable to) connect`, 0},
	{Network, `fetch failed`, 0},
	{Network, `\bE(CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN)\b`, 0},
	{Network, `stream disconnected`, 0},
	{Network, `socket hang up`, 0},
	{Network, `request timed out`, 0},
	{Network, `API Error: terminated`, 0},

	{Setup, `model.* (not found|does not exist|not supported)`, 0},
	{Setup, `(unknown|unexpected|unrecognized) (option|argument|flag)`, 0},
	{Setup, `requires --`, 0},
	{Setup, `root/sudo`, 0},
	{Setup, `trusted directory`, 0},
	{Setup, `not supported in this mode`, 0},
}

// cliWordings are each CLI's own. They overrule a status and providerWordings.
var cliWordings = map[string][]Wording{
	"claude": {
		{UsageLimit, `hit your session limit`, session},
		{UsageLimit, `out of (extra usage|usage credits)`, session},
		{UsageLimit, `You.ve reached your [\w .]*limit`, 0},
		{Login, `org is out of usage`, 0},
		{Login, `usage credits are required|requires usage credits`, 0},
		{Login, `OAuth token (has expired|revoked)`, 0},
	},
	"codex": {
		// On the free plan this goes on to offer Plus.
		{UsageLimit, `You.ve hit your usage limit(\.| for )`, session},
		{Login, `upgrade to Plus`, 0},
		{Login, `access token could not be refreshed`, 0},
		{Login, `Missing environment variable: .\w+.\.`, 0},
	},
	"gemini": {
		{UsageLimit, `exhausted your capacity`, day},
		{Overload, `No capacity available`, 0},
	},
	"cursor": {
		{UsageLimit, `Error: You.* (usage limit|out of usage)`, 0},
		{Network, `ConnectError: \[(unavailable|aborted)\]`, 0},
		{Setup, `Cannot use this model`, 0},
		{Setup, `Pass --trust`, 0},
	},
	"amp": {
		{Login, `require paid credits`, 0},
	},
	"forge": {
		{Login, `No default provider and model`, 0},
	},
	"kiro": {
		{UsageLimit, `monthly.request.(limit|count)`, 0},
		{Overload, `throttled by the service`, 0},
		{Login, `KIRO_API_KEY|kiro-cli login`, 0},
	},
}

// wordingsOf returns a CLI's table, or all of them where the format does not tell the CLI.
func wordingsOf(format Format) (table []Wording) {
	if format != Plain && format != ACP {
		return cliWordings[string(format)]
	}
	for _, cli := range slices.Sorted(maps.Keys(cliWordings)) {
		table = append(table, cliWordings[cli]...)
	}
	return table
}

// firstMatch compiles as it goes, since a turn seldom has an error to read.
func firstMatch(table []Wording, message string) (Wording, bool) {
	message = message[:min(len(message), maxMessage)]
	for _, wording := range table {
		if regexp.MustCompile("(?i)" + wording.Pattern).MatchString(message) {
			return wording, true
		}
	}
	return Wording{Class: Crash}, false
}
