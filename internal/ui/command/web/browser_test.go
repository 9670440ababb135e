package web_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"
	"github.com/chromedp/chromedp/kb"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// A person uses the pages in a browser: by touch, or else by keyboard.
type person struct {
	*testing.T
	tab    context.Context
	screen device.Info
}

func newBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Need(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("force-prefers-reduced-motion", true), chromedp.StartTimeout(scenario.Patience))
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		closeTab()
		stop()
	})
	testkit.Check(t, chromedp.Do(tab))
	return tab
}

// failOnComplaints catches a script's errors, and whatever the content security policy blocks.
func failOnComplaints(tab context.Context, t *testing.T) {
	ctx, stop := context.WithCancel(tab)
	complaints := chromedp.Console(ctx)
	var listener sync.WaitGroup
	t.Cleanup(func() {
		stop()
		listener.Wait()
	})
	listener.Go(func() {
		for message, err := range complaints {
			if err != nil {
				return
			} else if text := message.String(); !strings.Contains(text, "Failed to load resource") {
				t.Errorf("the browser says: %s", text)
			}
		}
	})
}

func (p person) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, scenario.Patience)
	defer cancel()
	testkit.Check(p, chromedp.Do(ctx, steps...))
}

// until returns an expression's value once that is truthy. It outlasts a change of page, which fails an evaluation.
func (p person) until(condition string) string {
	p.Helper()
	for deadline := time.Now().Add(scenario.Patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if value, _ := chromedp.Run(p.tab, chromedp.Evaluate[string]("String(("+condition+") || '')")); value != "" {
			return value
		}
	}
	text, _ := chromedp.Run(p.tab, chromedp.Evaluate[string]("document.body.innerText"))
	p.Fatalf("never true: %s\n%s", condition, text)
	return ""
}

// sees also holds the page to the screen's width, and to showing the hostile text as text.
func (p person) sees(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))", selector, text))
	p.until(fmt.Sprintf("document.documentElement.scrollWidth <= %d && !document.querySelector('main :is(img, script, [href^=javascript])')", p.screen.Width))
}

// presses finds a button, a link or a fold by how its words begin.
func (p person) presses(words string) {
	p.Helper()
	control := fmt.Sprintf("[...document.querySelectorAll('button, a, summary')].find((e) => e.innerText.startsWith(%q))", words)
	p.until(control + " && document.querySelector('#link.live, #enter') && !document.querySelector('[aria-busy]')")
	if !p.screen.Touch {
		p.focuses(control)
		p.do(chromedp.KeyEvent(kb.Enter))
		return
	}
	// A live page may move under the finger.
	for range 5 {
		if p.taps(control) {
			return
		}
	}
	p.Fatalf("a finger cannot reach %q", words)
}

// taps reports whether it hit the element. A miss does nothing.
func (p person) taps(element string) bool {
	p.Helper()
	at := testkit.Must(chromedp.Run(p.tab, chromedp.Evaluate[[2]float64](`((e) => {
		delete sessionStorage.hit;
		addEventListener("click", (click) => (sessionStorage.hit = e.contains(click.target)) || click.preventDefault(), {capture: true, once: true});
		e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element+")")))
	p.do(chromedp.TapXY(at[0], at[1]))
	return p.until("sessionStorage.hit") == "true"
}

func (p person) types(selector, text string) {
	p.Helper()
	p.focuses(fmt.Sprintf("document.querySelector(%q)", selector))
	p.do(chromedp.KeyEvent(text))
}

// focuses tries again, since a field in a fold takes no focus until that has opened.
func (p person) focuses(element string) {
	p.Helper()
	p.until("((e) => (e.focus(), e === document.activeElement))(" + element + ")")
}

func TestEveryActionInABrowser(t *testing.T) {
	t.Parallel()
	tab, s := newBrowser(t), newSite(t)
	failOnComplaints(tab, t)
	for _, screen := range []device.Info{
		{Name: "phone", Width: 375, Height: 667, Scale: 1, Mobile: true, Touch: true},
		{Name: "laptop", Width: 1280, Height: 800, Scale: 1},
	} {
		p := person{t, tab, screen}
		p.do(chromedp.Emulate(screen))
		p.enters(s)
		p.queues("specs/" + screen.Name + ".md")
		p.startsAndSteers(s)
		p.answersAndReviews()
		s.Contains(s.Sh("ralph wait; cat paint.md; ralph logs --prompt; rm paint.md ../go; git checkout -q ."), "Red.", "Mind the grain")
	}
}

// enters has a browser of the phone's size come by localhost, which is another origin, and paste the address.
func (p person) enters(s *site) {
	address := s.origin + "/#token=" + s.token
	if p.screen.Touch {
		p.do(chromedp.Navigate(strings.Replace(s.origin, "127.0.0.1", "localhost", 1)))
		p.types("[name=token]", address)
		p.presses("Unlock")
	} else {
		p.do(chromedp.Navigate(address))
	}
	p.sees("#needs", "Nothing needs you")
	p.until("location.hash === ''")
}

func (p person) queues(spec string) {
	p.types("[name=spec]", "none.md")
	p.presses("Add to the queue")
	p.sees("#said.failed", "no file or folder none.md")
	p.types("[name=spec]", strings.Repeat(kb.Backspace, len("none.md"))+spec)
	p.presses("Add to the queue")
	p.sees("#queue li:has(b.queued)", spec)
	p.presses("Remove")
	p.until("!document.querySelector('#queue b.queued')")
	p.until("document.querySelector('[name=spec]').value === ''")
	p.types("[name=spec]", spec)
	p.presses("Add to the queue")
	p.sees("#queue li:has(b.queued)", spec)
	p.types("[name=until]", "8h")
	p.presses("Run the queue")
	p.sees("#queue li:has(b.done)", spec)
	p.until("!document.querySelector('#stop-queue')")
}

func (p person) startsAndSteers(s *site) {
	p.types("[name=prompt]", "A shelf")
	p.presses("Start now")
	p.sees("#output", "Measuring "+hostile)
	p.sees("#graph:has(.now)", "builder is at work")

	// What is typed outlasts new parts, and a restart of the server.
	p.types("#guide textarea", "Mind the")
	s.Check(s.server.Process.Kill())
	p.sees("#link", "Reconnecting")
	s.Sh("ralph emit human.guidance 'Sand it'")
	s.serve("web --no-open")
	p.sees("#advice", "Sand it")
	p.do(chromedp.KeyEvent(" grain"))
	p.presses("Send")
	p.sees("#advice", "Mind the grain")

	p.presses("Pause")
	p.sees("h1", "paused")
	p.presses("Resume")
	p.sees("h1", "running")
	p.presses("Stop")
	p.presses("Stop now")
	p.sees("h1", "stopped")
	s.Sh("touch ../go")
	p.presses("Continue")
}

func (p person) answersAndReviews() {
	p.sees("#asked", "Which wood? "+hostile)
	p.until("document.querySelector('#graph .asking') && document.title.startsWith('(1)')")
	p.presses("ralph")
	p.types("#needs textarea", "the answer is pine")
	p.presses("Pine")
	p.sees("#needs .stopped", "the proof does not hold")
	p.presses("A shelf")
	p.sees("#figures", "$0.25")

	p.presses("Review")
	p.sees(".sides .removed", "expect 300")
	p.sees(".sides .added", hostile)
	p.sees("#diff .added", "+echo 350")
	p.presses("Allow this change")
	p.sees(".change", "allowed by you")
	p.presses("Continue")
	p.sees(".change", "approved by a person")
	p.sees(".verdict", "Verified")

	p.presses("Ask for changes")
	p.types("#reopen textarea", "Paint it")
	p.presses("Reopen the run")
	p.sees("#output", "paint.md")
	p.sees("#reopen", "Ask for changes")
	p.presses("#")
	p.sees("#log pre", "Paint it")
}
