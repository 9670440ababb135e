package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/text/secret"
)

func TestWhatIsASecret(t *testing.T) {
	inEnvFile := func(text string) []secret.Secret { return secret.InFile(".env", text) }
	for _, c := range []struct {
		find       func(string) []secret.Secret
		text, want string
	}{
		{inEnvFile, "export DB_PASSWORD='correct horse' # mine", "correct horse"},
		{inEnvFile, "DB_PASS=hunter2", "hunter2"},
		{inEnvFile, "URL=postgres://shop:s3cret@db/shop", "s3cret"},
		{inEnvFile, "ANYTHING=9f8e7d6c5b4a39281706", "9f8e7d6c5b4a39281706"},
		{inEnvFile, "DB_PASSWORD=postgres\nPORT=8080\nMODEL=claude-sonnet-4-5-20250929\nTOKEN_FILE=/run/token\nAPI_KEY=${OTHER}\nAUTHOR=somebody", ""},
		{inEnvFile, "NEXTAUTH_URL=http://localhost:3000\nAUTH_PROVIDER=keycloak\nAPI_KEY=placeholder\nCREDENTIALS=./key.json", ""},
		{inEnvFile, "WEBHOOK_URL=https://chat.example/T1/B2", "https://chat.example/T1/B2"},
		{secret.InText, "token_url: https://example.com/9f8e7d6c5b4a39281706", "https://example.com/9f8e7d6c5b4a39281706"},
		{secret.InText, "env: {MY_API_KEY: abc123def}", "abc123def"},
		{secret.InText, `args: ["--api-key", "abc123def"]`, "abc123def"},
		{secret.InText, `command: curl -H "Authorization: Bearer abc123def"`, "abc123def"},
		{secret.InText, "max_tokens: 200000\nkey: item.id\ntoken = read_token(1)\nsecret_scan: tests.green\nbot_token: xxxxxx:xxxx", ""},
	} {
		found := c.find(c.text)
		if slices.ContainsFunc(found, func(s secret.Secret) bool { return s.Value == c.want }) == (c.want == "") || c.want == "" && len(found) > 0 {
			t.Errorf("in %q found %q, want %q", c.text, found, c.want)
		}
	}
}

func TestWhichFilesHoldSecrets(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, "app/.env.local": true, "prod.env": true, "deploy/id_rsa": true, "client_secret.json": true, "credentials": true,
		".env.example": false, "secrets.go": false, "docs/tokens.md": false, "id_rsa.pub": false, "environment.yml": false,
	} {
		if secret.IsFile(name) != want {
			t.Errorf("IsFile(%q) is not %t", name, want)
		}
	}
}

func TestMask(t *testing.T) {
	var set secret.Set
	set.Add(secret.Secret{Name: "a.b", Value: `long"secret<1>`})
	set.Add(secret.Secret{Name: "PIN", Value: "abc123"})
	for text, want := range map[string]string{
		`xlong"secret<1>x`:              "x__withheld_a_b__x",
		`"long\"secret\u003c1\u003e"`:   `"__withheld_a_b__"`,
		`"is\nabc123."`:                 `"is\n__withheld_PIN__."`,
		`{"abc123":"0abc123 abc1234f"}`: `{"abc123":"0abc123 abc1234f"}`,
	} {
		got := string(set.Mask([]byte(text), nil))
		if got != want || !secret.Fits(got, text) || secret.Fits(got, "another"+text) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestMaskShapes(t *testing.T) {
	const honest = "task-or-story-number-twelve-of-them AKIAIOSFODNN7EXAMPLE "
	key := "sk-or-" + strings.Repeat("k", 20)
	if got := string(secret.MaskShapes([]byte(key + " " + honest + `\n` + key + "."))); got != "__withheld_key__ "+honest+`\n__withheld_key__.` {
		t.Errorf("got %s", got)
	}
}

func TestRestore(t *testing.T) {
	const masked, earlier = "pw: __withheld_pw__\n", "pw: one\npw: none\npw: two\n"
	for text, want := range map[string]string{
		masked + "pw: none\nnew\n" + masked: "pw: one\npw: none\nnew\npw: two\n",
		masked + "pw: none\n":               masked + "pw: none\n",
	} {
		if got := secret.Restore(text, earlier); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestEnvironLeavesOutWhatTheProcessShouldGive(t *testing.T) {
	settings := map[string]string{"KEY": "__withheld_KEY__", "URL": "db://me:__withheld_URL__@host", "TASK": "Hide __withheld_key__", "MODE": "fast"}
	process := map[string]string{"URL": "db://mine", "MODE": "slow"}
	got := secret.Environ(settings, func(name string) string { return process[name] })
	if want := []string{"MODE=fast", "TASK=Hide __withheld_key__"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPrintFindsItsSecretAlone(t *testing.T) {
	mark := secret.Secret{Name: "TOKEN", Value: "abc123def"}.Prints("salt")[0]
	if _, found := mark.In([]byte("a abc124def ab"), "salt"); found {
		t.Error("it found another")
	}
	if s, _ := mark.In([]byte("aabc123def"), "salt"); s.Value != "abc123def" {
		t.Errorf("it found %q", s)
	}
}
