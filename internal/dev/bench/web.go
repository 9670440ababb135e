package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// webPages looks at one run of 10,000 turns: as it lies, a turn at a time, and at full tilt.
func webPages(l *lab) ([]figure, error) {
	if _, err := l.turns(10_000)(); err != nil {
		return nil, err
	}
	opened, err := interleave(l.rounds, l.opening("/runs/primary"), l.opening("/runs/primary/review"), l.opening("/"))
	if err != nil {
		return nil, err
	}
	s, err := l.serve()
	if err != nil {
		return nil, err
	}
	defer s.stop()
	slowest, err := s.slowestEvent(10_000)
	if err != nil {
		return nil, err
	}
	memory, err := s.memory()
	return append([]figure{
		within("the page of a run of 10,000 turns", opened[0].wall, time.Second),
		within("  its review", opened[1].wall, time.Second),
		within("  the home page", opened[2].wall, time.Second),
		within("  the slowest of 20 events to show", slowest, 300*time.Millisecond),
	}, memory...), err
}

// A site is `ralph web`, with a client that has entered.
type site struct {
	*lab
	server *exec.Cmd
	origin string
	client *http.Client
}

func (l *lab) serve() (*site, error) {
	jar, _ := cookiejar.New(nil) // it never fails
	s := &site{lab: l, server: l.command(l.ralph, "web", "--no-open"), client: &http.Client{Jar: jar}}
	out, err := s.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.server.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if origin, token, found := strings.Cut(strings.TrimSpace(lines.Text()), "/#token="); found {
			s.origin = origin
			if reply, err := s.client.PostForm(origin+"/enter", url.Values{"token": {token}}); err == nil {
				return s, reply.Body.Close()
			}
			break
		}
	}
	s.stop()
	return nil, errors.New("ralph web did not let us in")
}

func (s *site) stop() {
	_ = s.server.Process.Kill()
	_ = s.server.Wait()
}

func (s *site) get(path, accept string) (io.ReadCloser, error) {
	request, err := http.NewRequest(http.MethodGet, s.origin+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	reply, err := s.client.Do(request)
	if err != nil {
		return nil, err
	} else if reply.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s gave %s", path, reply.Status), reply.Body.Close())
	}
	return reply.Body, nil
}

// opening asks a server that has just started, and so has read nothing.
func (l *lab) opening(path string) side {
	return func() (sample, error) {
		s, err := l.serve()
		if err != nil {
			return sample{}, err
		}
		defer s.stop()
		began := time.Now()
		page, err := s.get(path, "text/html")
		if err != nil {
			return sample{}, err
		}
		defer page.Close()
		_, err = io.Copy(io.Discard, page)
		return sample{wall: time.Since(began)}, err
	}
}

// goOn continues the run with another agent, until the result is called.
func (s *site) goOn(agent string) (stop func(), err error) {
	if err = s.agent(agent); err == nil {
		_, err = s.timed(0, s.ralph, "run", "--continue", "--background", "--max-iterations", "100000")
	}
	return func() { _, _ = s.timed(0, s.ralph, "stop", "--now") }, err
}

// slowestEvent counts from when a turn is let end until a stream has the next.
func (s *site) slowestEvent(turnsSoFar int) (time.Duration, error) {
	if _, err := s.timed(0, "mkfifo", "../gate"); err != nil {
		return 0, err
	}
	stop, err := s.goOn("cat ../gate")
	defer stop()
	if err != nil {
		return 0, err
	}
	stream, err := s.get("/runs/primary", "text/event-stream")
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	events, took := bufio.NewReader(stream), make([]time.Duration, 20)
	for i := range took {
		// Each comes at another point between two looks at the journal.
		time.Sleep(time.Duration(i) * 10 * time.Millisecond)
		err = os.WriteFile(filepath.Join(s.work, "../gate"), nil, 0)
		began, next := time.Now(), fmt.Sprintf("#%d ", turnsSoFar+i+2)
		for event := ""; err == nil && !strings.Contains(event, next); {
			event, err = events.ReadString('\n')
		}
		if took[i] = time.Since(began); err != nil {
			return 0, err
		}
	}
	return slices.Max(took), nil
}

func (s *site) memory() ([]figure, error) {
	stop, err := s.goOn("sleep 0.02")
	defer stop()
	if err != nil {
		return nil, err
	}
	var mib []float64
	for _, more := range []int{1, 49, 0} {
		for range more {
			stream, err := s.get("/runs/primary", "text/event-stream")
			if err != nil {
				return nil, err
			}
			defer stream.Close()
			go func() { _, _ = io.Copy(io.Discard, stream) }()
		}
		time.Sleep(30 * time.Second)
		resident, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(s.server.Process.Pid)).Output()
		kib, bad := strconv.ParseFloat(strings.TrimSpace(string(resident)), 64)
		if mib = append(mib, kib/1024); err != nil || bad != nil {
			return nil, errors.Join(err, bad)
		}
	}
	against := func(work string, ours, floor, target float64) figure {
		return figure{work, fmt.Sprintf("%.1f MiB", ours), fmt.Sprintf("%.1f MiB", floor), ours / floor, target, "%.2fx"}
	}
	return []figure{against("  memory for 50 open pages, against one", mib[1], mib[0], 1.5), against("  the same, 30 s later", mib[2], mib[1], 1.1)}, nil
}
