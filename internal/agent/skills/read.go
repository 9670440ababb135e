package skills

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/frontmatter"
)

const maxSkillBytes = 1 << 20

func readDir(dir string, found map[string]Skill) (warnings []error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return []error{fmt.Errorf("skills.dirs: %w", err)}
	}
	for _, entry := range entries {
		path, name := skillFile(dir, entry.Name())
		if path == "" {
			continue
		}
		if skill, err := readSkill(path, name); err != nil {
			warnings = append(warnings, fmt.Errorf("skill %s: %w", name, err))
		} else {
			found[skill.Name] = skill
		}
	}
	return warnings
}

// skillFile returns the file that an entry of a folder stands for, if any, and
// the name that the skill has unless it gives one.
func skillFile(dir, entry string) (path, name string) {
	path = filepath.Join(dir, entry)
	inside, err := os.ReadDir(path)
	if ext := filepath.Ext(entry); err != nil && strings.EqualFold(ext, ".md") {
		return path, strings.TrimSuffix(entry, ext)
	}
	for _, file := range inside {
		if strings.EqualFold(file.Name(), "SKILL.md") {
			return filepath.Join(path, file.Name()), entry
		}
	}
	return "", ""
}

func readSkill(path, name string) (Skill, error) {
	text, err := files.Read(path, maxSkillBytes)
	fields, body := frontmatter.Parse(text)
	return Skill{
		Name:        cmp.Or(fields.Text("name"), name),
		Description: fields.Text("description"),
		Source:      path,
		Hats:        fields.List("hats"),
		Backends:    fields.List("backends"),
		Tags:        fields.List("tags"),
		Body:        strings.TrimSpace(body),
	}, err
}
