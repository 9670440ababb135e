package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/ralph/ralph/internal/view/history"
)

type tab int

const (
	liveTab tab = iota
	turnsTab
	eventsTab
	itemsTab
	hatsTab
)

var tabNames = []string{"Live", "Turns", "Events", "Items", "Hats"}

type model struct {
	Options
	// run is nil until the first snapshot.
	run           *snapshot
	width, height int

	tab tab
	// cursor is the chosen entry of the tab. pinned keeps it on the last, as more come.
	cursor int
	pinned bool
	// page, if set, is shown over the tab, and prompt takes the keys.
	page   *page
	prompt *prompt
	// flash says what came of the last action, until the next key.
	flash row
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case *snapshot:
		cmd = m.adopt(msg)
	case jobOutput:
		if m.page != nil && m.page.job == msg.job {
			m.page.lines = msg.lines
		}
	case outcome:
		m.flash = row{in(good, msg.text)}
		if msg.err != nil {
			m.flash = row{in(bad, msg.err.Error())}
		}
	case tea.PasteMsg:
		if m.prompt != nil {
			m.prompt.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	}
	return m, cmd
}

func (m *model) adopt(s *snapshot) tea.Cmd {
	before := m.run
	m.run = s
	m.move(0)
	if m.page == nil || m.page.job == 0 {
		return nil
	}
	if lines, current := s.Output[m.page.job]; current {
		m.page.lines = lines
	} else if _, was := before.Output[m.page.job]; was {
		return m.load(m.page.job)
	}
	return nil
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.flash = nil
	switch name := key.String(); {
	case name == "ctrl+c" && m.Interrupt != nil:
		m.prompt, m.flash = nil, row{in(warn, "Interrupting the run…")}
		m.Interrupt()
	case name == "ctrl+c", name == "q" && m.prompt == nil:
		return tea.Quit
	case name == "ctrl+z":
		return tea.Suspend
	case m.prompt != nil:
		return m.typed(key)
	case m.run != nil:
		return tea.Batch(m.act(name), m.navigate(name))
	}
	return nil
}

func (m *model) navigate(key string) tea.Cmd {
	tabs := tab(len(tabNames))
	switch key {
	case "1", "2", "3", "4", "5":
		m.show(tab(key[0] - '1'))
	case "tab", "right", "l":
		m.show((m.tab + 1) % tabs)
	case "shift+tab", "left", "h":
		m.show((m.tab + tabs - 1) % tabs)
	case "?":
		m.page = &page{title: "Keys", text: m.keyHelp()}
	case "m":
		m.page = m.run.newsPage()
	case "enter":
		return m.open()
	case "esc":
		m.page = nil
	default:
		m.scroll(key)
	}
	return nil
}

func (m *model) show(t tab) {
	m.tab, m.page, m.cursor, m.pinned = t, nil, 0, t == turnsTab || t == eventsTab
	m.move(0)
}

func (m *model) scroll(key string) {
	const far = 1 << 30
	screen := m.height / 2
	by := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -screen, "pgdown": screen, "home": -far, "g": -far, "end": far, "G": far,
	}[key]
	if m.page != nil {
		m.page.scroll(by)
	} else {
		m.move(by)
	}
}

// move keeps the cursor within the tab's entries.
func (m *model) move(by int) {
	last := m.entries().count - 1
	if m.pinned {
		m.cursor = last
	}
	m.cursor = max(0, min(m.cursor+by, last))
	m.pinned = m.cursor >= last && (m.tab == turnsTab || m.tab == eventsTab)
}

func (m *model) open() tea.Cmd {
	list := m.entries()
	if m.page != nil || list.count == 0 {
		return nil
	}
	m.page = list.open(m.cursor)
	if lines, current := m.run.Output[m.page.job]; current || m.page.job == 0 {
		m.page.lines = lines
		return nil
	}
	return m.load(m.page.job)
}

// act does what a key asks of the run.
func (m *model) act(key string) tea.Cmd {
	switch {
	case key == "s" && m.run.State != history.Completed:
		m.prompt = &prompt{label: "Guidance for every later turn", send: m.steer}
	case key == "a" && len(m.run.Core.Questions) > 0:
		question := m.run.Core.Questions[0].ID
		m.prompt = &prompt{label: "Answer", send: func(text string) tea.Cmd { return m.answer(question, text) }}
	case key == "p" && m.run.Held():
		return m.resume()
	case key == "p":
		return m.pause()
	case key == "x" && m.run.Live:
		m.prompt = &prompt{label: "Stop the run?"}
	}
	return nil
}

// typed takes a key while there is a prompt.
func (m *model) typed(key tea.KeyPressMsg) tea.Cmd {
	p, name := m.prompt, key.String()
	if p.send != nil && name != "enter" && name != "esc" {
		p.edit(key)
		return nil
	}
	m.prompt = nil
	switch {
	case p.send != nil && name == "enter":
		return p.send(string(p.text))
	case name == "y", name == "!":
		return m.stop(name == "!")
	}
	return nil
}
