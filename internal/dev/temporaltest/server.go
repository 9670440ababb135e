// Package temporaltest runs Temporal's development server on loopback, for tests and benchmarks.
package temporaltest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Server keeps its database and its log in a folder.
type Server struct {
	// Address is HOST:PORT.
	Address string
	dir     string
	flags   []string
	cmd     *exec.Cmd
	ended   chan struct{}
}

// Start returns once the program `temporal` serves. Flags go to its `server start-dev`.
func Start(dir string, flags ...string) (s *Server, err error) {
	for range 5 {
		// The kernel hands out no port below 32768 by itself, so this one is still free after a restart.
		s = &Server{Address: fmt.Sprint("127.0.0.1:", 20000+rand.N(10000)), dir: dir, flags: flags}
		if err = s.start(); err == nil {
			break
		}
	}
	return s, err
}

func (s *Server) start() error {
	host, port, _ := net.SplitHostPort(s.Address)
	args := []string{"server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", filepath.Join(s.dir, "temporal.db")}
	log, err := os.Create(filepath.Join(s.dir, "temporal.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, ended := exec.Command("temporal", append(args, s.flags...)...), make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"HOME=" + s.dir}, log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.cmd, s.ended = cmd, ended
	go func() {
		defer close(ended)
		_ = cmd.Wait()
	}()
	for {
		said, _ := os.ReadFile(log.Name())
		if strings.Contains(string(said), "Server:") {
			return nil
		}
		select {
		case <-ended:
			said, _ = os.ReadFile(log.Name())
			return errors.New("temporal has ended: " + string(said))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Kill ends it without warning.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill()
	<-s.ended
}

// Restart kills it, and starts it at the same address with what it had stored.
func (s *Server) Restart() (err error) {
	s.Kill()
	for range 3 { // its other ports are picked anew, and may be taken
		if err = s.start(); err == nil {
			break
		}
	}
	return err
}
