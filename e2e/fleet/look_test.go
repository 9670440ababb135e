//go:build e2e

package fleet

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"

	"github.com/ralph/ralph/internal/dev/testkit"
)

var payload = regexp.MustCompile(`"data": ?"([^"]*)"`)

// histories returns those of the first night and its entries, with their payloads decoded.
func (r rig) histories() string {
	var all strings.Builder
	queue := strings.TrimSpace(r.Sh(`git ls-remote "$STATE" | cut -d/ -f4 | uniq`))
	for _, id := range []string{"1", "1/a/1", "1/b/1"} {
		history := r.Sh(`temporal workflow show --address "$SERVER" -o json -w ralph/` + queue + "/" + id)
		all.WriteString(history)
		for _, match := range payload.FindAllStringSubmatch(history, -1) {
			all.Write(testkit.Must(base64.StdEncoding.DecodeString(match[1])))
		}
	}
	return all.String()
}

// openWeb starts `ralph web`, and returns a way to read its first page.
func (r rig) openWeb() (page func() string) {
	cmd, _ := r.Start("web --no-open --listen 127.0.0.1:0 >../web")
	r.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	r.await("grep -q http:// ../web")
	origin, token, _ := strings.Cut(strings.TrimSpace(r.Sh("grep http:// ../web")), "/#token=")
	browser := http.Client{Jar: testkit.Must(cookiejar.New(nil))}
	testkit.Must(browser.PostForm(origin+"/enter", url.Values{"token": {token}})).Body.Close()
	return func() string {
		reply := testkit.Must(browser.Get(origin))
		defer reply.Body.Close()
		return string(testkit.Must(io.ReadAll(reply.Body)))
	}
}
