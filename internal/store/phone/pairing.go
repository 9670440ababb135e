package phone

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/internal/sys/files"
)

// A Pairing binds a bot to one project and one chat.
type Pairing struct {
	// Project is the top of the checkout.
	Project string `json:"project"`
	// Bot is the bot's id, which is no secret.
	Bot  string `json:"bot"`
	Chat int64  `json:"chat"`
	API  string `json:"api_url"`
	// Token is "" if the user keeps it in a variable.
	Token string `json:"token,omitempty"`
}

// Pairings is the path of a user's file of them. It is outside every project, since it holds tokens.
type Pairings string

// PairingsIn returns the file in a home folder.
func PairingsIn(home string) Pairings {
	return Pairings(filepath.Join(home, ".ralph", "telegram.json"))
}

func (p Pairings) read() (all []Pairing, _ error) {
	raw, err := os.ReadFile(string(p))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && json.Unmarshal(raw, &all) != nil {
		err = fmt.Errorf("%s is damaged; remove it, and pair again with `ralph bot onboard`", p)
	}
	return all, err
}

// Of returns a project's, or the zero one.
func (p Pairings) Of(project string) (Pairing, error) {
	all, err := p.read()
	if at := slices.IndexFunc(all, func(one Pairing) bool { return one.Project == project }); at >= 0 {
		return all[at], err
	}
	return Pairing{}, err
}

// Set replaces the project's pairing. Telegram allows a bot one reader, so any
// other project loses the bot, and is returned.
func (p Pairings) Set(pairing Pairing) (former string, _ error) {
	all, err := p.read()
	if err != nil {
		return "", err
	}
	kept := []Pairing{pairing}
	for _, old := range all {
		switch {
		case old.Project == pairing.Project:
		case old.Bot == pairing.Bot && old.API == pairing.API:
			former = old.Project
		default:
			kept = append(kept, old)
		}
	}
	raw, err := json.MarshalIndent(kept, "", "  ")
	if err != nil {
		return "", err
	}
	return former, files.Replace(string(p), raw, 0o600)
}
