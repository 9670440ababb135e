// Package secret recognises passwords, keys and tokens, and masks them in texts.
// It goes by names and by looks, so it finds the usual ones and promises no more.
package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A Secret is a value, and the name under which it was found.
type Secret struct{ Name, Value string }

const (
	telling = `(?:secret|token|passw|pass\b|passphrase|_pwd|credential|api[_-]?key|[_-]key\b|auth\b|auth_|authorization|dsn\b|webhook|ntfy)`
	value   = `("[^"\n]*"|'[^'\n]*'|[^\s"',;{}\[\]]+)`
)

var (
	tellingName = lazy.Compile(`(?i)` + telling)
	aboutName   = lazy.Compile(`(?i)[_.-](?:ur[il]|host|domain|endpoint|issuer|audience|realm|region|provider|backend|storage|store|` +
		`type|mode|method|scheme|strategy|algorithm|header|prefix|name|user|username|email|file|path|dir|sock|ttl|expiry|expires_in|timeout)$`)
	secretURL   = lazy.Compile(`(?i)webhook|ntfy|dsn`)
	assignment  = lazy.Compile(`(?i)([\w.-]*` + telling + `[\w.-]*)["']?[ \t]*[:=][ \t]*(?:(?:bearer|basic|token) )?` + value)
	flag        = lazy.Compile(`(?i)(--[\w-]*` + telling + `[\w-]*|\bbearer)["']?,?\s+(?:- )?` + value)
	setting     = lazy.Compile(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(.*\S)`)
	urlPassword = lazy.Compile(`://[^/\s:@"'\\]*:([^/\s@"'\\]+)@`)
	longRun     = lazy.Compile(`[A-Za-z0-9+/]{16,}={0,2}`)
	unbroken    = lazy.Compile(`[A-Za-z0-9]{16,}`)
	fileName    = lazy.Compile(`(?i)^(?:\.env(?:\..*|rc)?|.*\.(?:env|pem|key|p12|pfx|tfvars)|\.(?:npmrc|netrc|pypirc|pgpass|git-credentials)|` +
		`id_(?:rsa|dsa|ecdsa|ed25519)|settings\.local\.json|\.?(?:.*[._-])?(?:secrets?|credentials?|tokens?)(?:\.(?:txt|json|ya?ml|toml|ini))?)$`)
	sampleName = lazy.Compile(`(?i)\.(?:example|sample|template|dist)\b`)
)

// IsFile reports a name that is usually given to a file of secrets.
func IsFile(name string) bool {
	return fileName().MatchString(path.Base(name)) && !sampleName().MatchString(path.Base(name))
}

// InVariable returns the secrets in a variable of an environment.
func InVariable(name, value string) []Secret {
	found := inURLs(name, value)
	if tellingName().MatchString(name) && !isAbout(name, value) && plausible(value, true) {
		found = append(found, Secret{name, value})
	}
	return found
}

// InEnviron returns the secrets in a whole environment.
func InEnviron(environ []string) (found []Secret) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		found = append(found, InVariable(name, value)...)
	}
	return found
}

// isAbout reports a setting such as AUTH_URL, which only says where or how a secret is used.
func isAbout(name, value string) bool {
	return aboutName().MatchString(name) && !secretURL().MatchString(name) && !random(value)
}

func random(text string) bool { return slices.ContainsFunc(unbroken().FindAllString(text, -1), mixed) }

// InSetting is InVariable for one that was written down for a program, where a random value is a secret by any name.
func InSetting(name, value string) []Secret {
	if random(value) && plausible(value, true) {
		return append(inURLs(name, value), Secret{name, value})
	}
	return InVariable(name, value)
}

// InText returns the secrets that a text, such as a file of settings, gives a name to.
func InText(text string) []Secret { return named(text, false) }

// InFile is InText for a file of secrets, where less is taken for granted.
func InFile(name, text string) []Secret {
	found := named(text, true)
	for _, match := range setting().FindAllStringSubmatch(text, -1) {
		value, _, _ := strings.Cut(match[2], " #")
		found = append(found, InSetting(match[1], unquote(value))...)
	}
	for _, run := range longRun().FindAllString(text, -1) {
		if random(run) {
			found = append(found, Secret{path.Base(name), run})
		}
	}
	if whole := strings.TrimSpace(text); !strings.ContainsAny(whole, " \n=:") && plausible(whole, true) {
		found = append(found, Secret{path.Base(name), whole})
	}
	return found
}

func named(text string, sure bool) []Secret {
	found := inURLs("password", text)
	for _, match := range append(assignment().FindAllStringSubmatch(text, -1), flag().FindAllStringSubmatch(text, -1)...) {
		if value := unquote(match[2]); !isAbout(match[1], value) && plausible(value, sure) && (sure || !strings.Contains(value, " ")) {
			found = append(found, Secret{match[1], value})
		}
	}
	return found
}

func inURLs(name, text string) (found []Secret) {
	for _, match := range urlPassword().FindAllStringSubmatch(text, -1) {
		if plausible(match[1], true) {
			found = append(found, Secret{name, match[1]})
		}
	}
	return found
}

func unquote(value string) string { return strings.Trim(strings.TrimSpace(value), `"'`) }

var commonplace = []string{
	"password", "changeme", "postgres", "localhost", "development", "production", "disabled", "required", "optional",
	"placeholder", "anything", "whatever", "undefined", "not-needed",
}

// plausible leaves out references, and values so common that masking them would garble a text.
func plausible(value string, sure bool) bool {
	const shortest, shortestWord, shortestNumber = 6, 8, 10
	switch {
	case len(value) < shortest, Masked(value), value[0] == '$', strings.Contains(value, "${"), strings.Trim(value, "x:/.-_") == "":
		return false
	case !sure:
		return mixed(value) && !strings.ContainsAny(value, "()") && !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "~")
	case strings.Trim(value, digits) == "":
		return len(value) >= shortestNumber
	case (value[0] == '/' || value[0] == '~' || strings.HasPrefix(value, "./")) && !random(value):
		return false // It says where the secret is.
	}
	return mixed(value) || len(value) >= shortestWord && !slices.Contains(commonplace, strings.ToLower(value))
}

const digits = "0123456789"

func mixed(text string) bool {
	return strings.ContainsAny(text, digits) && strings.ToLower(text) != strings.ToUpper(text)
}

// weak reports a value that might also be an ordinary word of a project.
func weak(value string) bool { return len(value) < 12 || !mixed(value) }
