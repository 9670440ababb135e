package forgetest

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/files"
)

const patience = 2 * time.Minute

// Pages are short, so that a few of anything make several.
const giteaSettings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
DEFAULT_BRANCH = main
[api]
MAX_RESPONSE_ITEMS = 3
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// A Gitea is the real server. It takes seconds to start, so subtests share one.
type Gitea struct {
	url    string
	tokens map[string]string
	repos  atomic.Int32
}

// StartGitea runs the `gitea` on the PATH until the test ends. Without one the test is skipped.
func StartGitea(t testing.TB) *Gitea {
	gitea := installGitea(t)
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	run := func(args ...string) string {
		out, err := gitea(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}
	server := gitea("web")
	settings := filepath.Join(server.Dir, "app.ini")
	testkit.Write(t, settings, fmt.Sprintf(giteaSettings, port), 0o600)
	if who := server.SysProcAttr.Credential; who != nil {
		testkit.Check(t, os.Chown(settings, int(who.Uid), int(who.Gid)))
	}
	run("migrate")
	g := &Gitea{url: "http://" + listener.Addr().String(), tokens: map[string]string{}}
	for _, name := range []string{Owner, Bot, Stranger} {
		said := run("admin", "user", "create", "--username", name, "--email", name+"@example.com", "--random-password",
			"--must-change-password=false", "--admin=false", "--access-token", "--access-token-scopes", scopesOf(name))
		_, after, _ := strings.Cut(said, "successfully created... ")
		g.tokens[name], _, _ = strings.Cut(after, "\n")
	}
	output := testkit.Must(os.Create(filepath.Join(server.Dir, "web.log")))
	server.Stdout, server.Stderr = output, output
	listener.Close()
	testkit.Check(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
		output.Close()
	})
	g.await(t, output.Name())
	return g
}

// scopesOf gives Bot no more than the manual asks for.
func scopesOf(name string) string {
	if name == Bot {
		return "write:repository,write:issue"
	}
	return "all"
}

// installGitea returns the maker of its commands. Gitea refuses to be root, so for
// root it runs as nobody, from a folder that nobody can reach.
func installGitea(t testing.TB) func(args ...string) *exec.Cmd {
	program := testkit.Must(filepath.EvalSymlinks(testkit.Need(t, "gitea")))
	home := testkit.Must(os.MkdirTemp("/tmp", "gitea")) //nolint:usetesting // the test's own is closed to other users
	t.Cleanup(func() { os.RemoveAll(home) })
	self := filepath.Join(home, "gitea")
	if os.Link(program, self) != nil {
		testkit.Check(t, files.Clone(program, self, 0o755))
	}
	who, attributes := testkit.Must(user.Current()), &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		who = testkit.Must(user.Lookup("nobody"))
		uid, gid := testkit.Must(strconv.Atoi(who.Uid)), testkit.Must(strconv.Atoi(who.Gid))
		attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		testkit.Check(t, os.Chown(home, uid, gid))
	}
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(self, append([]string{"-w", home, "-c", filepath.Join(home, "app.ini")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = home, attributes
		cmd.Env = []string{"HOME=" + home, "USER=" + who.Username, "PATH=" + os.Getenv("PATH")}
		return cmd
	}
}

func (g *Gitea) await(t testing.TB, output string) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if resp, err := http.Get(g.url + "/api/v1/version"); err == nil {
			resp.Body.Close()
			return
		}
	}
	t.Fatalf("gitea did not start:\n%s", testkit.Read(t, output))
}

// Site makes a new repository.
func (g *Gitea) Site(t testing.TB) *Site {
	name := fmt.Sprint("project", g.repos.Add(1))
	s := &Site{Kind: "gitea", TokenVar: "GITEA_TOKEN", Repo: Owner + "/" + name, t: t, direct: g.url, tokens: g.tokens}
	s.api = "/api/v1/repos/" + s.Repo
	if status, reply := send(http.MethodPost, g.url+"/api/v1/user/repos", g.tokens[Owner], Object{"name": name}); status != http.StatusCreated {
		t.Fatalf("making a repository: status %d: %s", status, reply)
	}
	s.Call(Owner, "PUT collaborators/"+Bot, Object{"permission": "write"})
	proxy := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(g.url)))
	proxy.ErrorLog = log.New(io.Discard, "", 0) // a killed ralph hangs up
	s.serve(proxy)
	return s
}
