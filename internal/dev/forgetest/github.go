package forgetest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/testkit"
)

const (
	gitHubRepo = Owner + "/project"
	restRoot   = "/api/v3"
	repoPath   = "/repos/{owner}/{repo}"
)

// gitHub is an Enterprise server with one repository. Its replies have only the
// fields that somebody reads.
type gitHub struct {
	t    testing.TB
	url  string
	bare string
	// logs is the other host, to which the requests for logs are sent on.
	logs string

	mu       sync.Mutex
	now      time.Time
	lastID   int
	spent    int
	issues   []*issue
	statuses map[string][]Object
	runs     map[string][]Object
	logTexts map[string]string
}

// A call is one request to the API.
type call struct {
	*http.Request
	user   string
	body   gjson.Result
	header http.Header
}

// GitHub starts the fake. Where GitHub's description of its API is installed, a
// request or reply that departs from it fails the test.
func GitHub(t testing.TB) *Site {
	g := &gitHub{
		t: t, bare: filepath.Join(t.TempDir(), gitHubRepo+".git"), now: time.Now().UTC().Truncate(time.Second),
		statuses: map[string][]Object{}, runs: map[string][]Object{}, logTexts: map[string]string{},
	}
	testkit.Check(t, os.MkdirAll(g.bare, 0o755))
	g.git("init", "-q", "--bare", "-b", "main")
	mux := http.NewServeMux()
	for route, handle := range g.routes() {
		method, path, _ := strings.Cut(route, " ")
		mux.Handle(method+" "+restRoot+repoPath+path, described(t, method, repoPath+path, g.api(handle)))
	}
	mux.Handle("POST /api/graphql", g.api(g.graphQL))
	mux.HandleFunc("/"+gitHubRepo+".git/", g.serveGit)
	server, logs := httptest.NewServer(mux), httptest.NewServer(http.HandlerFunc(g.serveLog))
	t.Cleanup(server.Close)
	t.Cleanup(logs.Close)
	g.url, g.logs = server.URL, logs.URL
	s := &Site{Kind: "github", TokenVar: "GH_TOKEN", Repo: gitHubRepo, t: t, direct: server.URL, api: restRoot + "/repos/" + gitHubRepo, fake: g, tokens: map[string]string{}}
	for _, user := range []string{Owner, Bot, Stranger} {
		s.tokens[user] = tokenPrefix + user
	}
	s.serve(mux)
	return s
}

const (
	tokenPrefix = "ghp_secretOf"
	// GitHubToken is Bot's on every fake, so that parallel tests can share an environment.
	GitHubToken = tokenPrefix + Bot
)

func userOf(token string) string {
	if user, ok := strings.CutPrefix(token, tokenPrefix); ok && permissionOf(user) != "" {
		return user
	}
	return ""
}

func permissionOf(user string) string {
	return map[string]string{Owner: "admin", Bot: "write", Stranger: "read"}[user]
}

func problem(status int, message string) (int, any) { return status, Object{"message": message} }

func invalid(detail string) (int, any) {
	return http.StatusUnprocessableEntity, Object{"message": "Validation Failed", "errors": []Object{{"code": "custom", "message": detail}}}
}

// api does what is the same for every call: the token, the clock and the ETag.
func (g *gitHub) api(handle func(call) (int, any)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		c := call{r, userOf(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")), gjson.ParseBytes(body), w.Header()}
		g.now = g.now.Add(time.Second)
		status, reply := problem(http.StatusUnauthorized, "Bad credentials")
		if repo := r.PathValue("repo"); c.user != "" && repo != "" && r.PathValue("owner")+"/"+repo != gitHubRepo {
			status, reply = problem(http.StatusNotFound, "Not Found")
		} else if c.user != "" {
			status, reply = handle(c)
		}
		text := testkit.Must(json.Marshal(reply))
		if tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(text)); r.Method == http.MethodGet && status == http.StatusOK {
			if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
				w.WriteHeader(http.StatusNotModified)
				return
			}
		}
		if c.user == Bot {
			g.spent++
		}
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		if w.WriteHeader(status); reply != nil {
			_, _ = w.Write(text)
		}
	})
}

// Spent counts Bot's requests against GitHub's rate limit, which one answered by its ETag is not.
func (s *Site) Spent() int {
	s.fake.mu.Lock()
	defer s.fake.mu.Unlock()
	return s.fake.spent
}

// paged returns the page that a call asks for, and links to the next.
func paged(c call, all []Object) []Object {
	query := c.URL.Query()
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	pageSize, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	if query.Set("page", strconv.Itoa(page+1)); page*pageSize < len(all) {
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return append([]Object{}, all[min((page-1)*pageSize, len(all)):min(page*pageSize, len(all))]...)
}

func (g *gitHub) id() int {
	g.lastID++
	return g.lastID
}

func (g *gitHub) page(path string, args ...any) string {
	return g.url + "/" + gitHubRepo + fmt.Sprintf(path, args...)
}

func person(user string) Object { return Object{"login": user, "type": "User"} }

// git returns "" for a command that fails.
func (g *gitHub) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=GitHub", "-c", "user.email=github@example.com"}, args...)...)
	cmd.Dir, cmd.Env = g.bare, []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

func (g *gitHub) tip(branch string) string {
	return g.git("rev-parse", "-q", "--verify", "refs/heads/"+branch)
}

func (g *gitHub) serveGit(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	user := userOf(token)
	if user == "" {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	} else if user == Stranger && strings.Contains(r.URL.RequestURI(), "git-receive-pack") {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	// CGI takes no body in chunks.
	body, _ := io.ReadAll(r.Body)
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(strings.NewReader(string(body))), int64(len(body)), nil
	(&cgi.Handler{
		Path: testkit.Must(exec.LookPath("git")), Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + strings.TrimSuffix(g.bare, gitHubRepo+".git"), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "REMOTE_USER=" + user},
	}).ServeHTTP(w, r)
}

func (g *gitHub) routes() map[string]func(call) (int, any) {
	return map[string]func(call) (int, any){
		"GET ": g.repository,
		"GET /collaborators/{username}/permission": g.permission,

		"GET /issues":                          g.listIssues,
		"POST /issues":                         g.openIssue,
		"GET /issues/{issue_number}":           g.on(g.getIssue),
		"PATCH /issues/{issue_number}":         g.on(g.editIssue),
		"GET /issues/{issue_number}/events":    g.on(listEvents),
		"POST /issues/{issue_number}/labels":   g.on(g.label),
		"DELETE /issues/{issue_number}/labels": g.on(g.unlabel),
		"GET /issues/{issue_number}/comments":  g.on(listComments),
		"POST /issues/{issue_number}/comments": g.on(g.comment),
		"PATCH /issues/comments/{comment_id}":  g.editComment,

		"GET /pulls":                        g.listPulls,
		"POST /pulls":                       g.openPull,
		"GET /pulls/{pull_number}":          g.on(g.getPull),
		"PATCH /pulls/{pull_number}":        g.on(g.editPull),
		"PUT /pulls/{pull_number}/merge":    g.on(g.merge),
		"GET /pulls/{pull_number}/reviews":  g.on(listReviews),
		"POST /pulls/{pull_number}/reviews": g.on(g.review),
		"GET /pulls/{pull_number}/comments": g.on(listRemarks),

		"PUT /pulls/{pull_number}/reviews/{review_id}/dismissals": g.on(dismiss),

		"POST /statuses/{sha}":            g.setStatus,
		"GET /commits/{ref}/status":       g.listStatuses,
		"GET /commits/{ref}/check-runs":   g.listRuns,
		"GET /actions/jobs/{job_id}/logs": g.findLog,
	}
}

func (g *gitHub) repository(c call) (int, any) {
	may := Object{"pull": true, "push": c.user != Stranger, "admin": c.user == Owner}
	return http.StatusOK, Object{"id": 1, "full_name": gitHubRepo, "default_branch": "main", "archived": false, "permissions": may}
}

func (g *gitHub) permission(c call) (int, any) {
	permission := permissionOf(c.PathValue("username"))
	if permission == "" {
		return problem(http.StatusNotFound, c.PathValue("username")+" is not a user")
	}
	return http.StatusOK, Object{"permission": permission, "role_name": permission}
}
