//go:build e2e

package fleet

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// guard puts TLS and an API key before the server. Its certificate, in ca.pem, is for temporal.test only.
func (r rig) guard(apiKey string) (address string) {
	public, private, err := ed25519.GenerateKey(nil)
	r.Check(err)
	ca := &x509.Certificate{DNSNames: []string{"temporal.test"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	der := testkit.Must(x509.CreateCertificate(rand.Reader, ca, ca, public, private))
	testkit.Write(r.T, filepath.Join(r.Home, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), 0o644)

	proxy, plain, quiet := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.server.Address}), new(http.Protocols), log.New(io.Discard, "", 0)
	plain.SetUnencryptedHTTP2(true)
	proxy.Transport, proxy.ErrorLog = &http.Transport{Protocols: plain}, quiet
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		if call.Header.Get("Authorization") != "Bearer "+apiKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, call)
	}))
	front.EnableHTTP2, front.Config.ErrorLog = true, quiet
	front.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	front.StartTLS()
	r.Cleanup(front.Close)
	return front.Listener.Addr().String()
}

func TestBothProgramsTakeTLSAndAnAPIKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.Env = append(r.Env, "SERVER="+r.guard("sesame"), "TEMPORAL_API_KEY=sesame",
		"TEMPORAL_TLS_SERVER_CA_CERT_PATH="+filepath.Join(r.Home, "ca.pem"), "TEMPORAL_TLS_SERVER_NAME=temporal.test")
	r.hook(`test -z "$TEMPORAL_API_KEY" || touch "$DESK/inherited"`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.Contains(r.Exits(1, "TEMPORAL_API_KEY=barley ralph "+submit), "401", "TEMPORAL_API_KEY")
	r.Contains(r.Exits(1, "TEMPORAL_TLS_SERVER_NAME=other.test ralph "+submit), "not other.test")
	r.Contains(r.Sh("ralph "+submit+"; test ! -e ../inherited"), "1 done")
}
