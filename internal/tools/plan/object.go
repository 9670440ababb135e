package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// An object is a JSON object whose keys match in any case, with or without _ and -.
type object struct {
	gjson.Result
	members []member
}

// A member has its name in the plain form, and where its key begins.
type member struct {
	name, key string
	start     int
	value     gjson.Result
}

func (m member) end() int { return m.value.Index + len(m.value.Raw) }

func (m member) replaced(raw string) edit { return edit{m.value.Index, m.end(), raw} }

func plainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func newObject(value gjson.Result) object {
	o := object{Result: value}
	if value.IsObject() {
		o.members = make([]member, 0, 8)
		for key, value := range value.ForEach {
			o.members = append(o.members, member{plainKey(key.Str), key.Str, key.Index, value})
		}
	}
	return o
}

// member returns the first of these that is there, even as null.
func (o object) member(names ...string) (member, bool) {
	for _, name := range names {
		for _, m := range slices.Backward(o.members) {
			if m.name == name {
				return m, true
			}
		}
	}
	return member{}, false
}

// first returns the first of these members that is there and not null.
func (o object) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if m, _ := o.member(key); m.value.Type != gjson.Null {
			return m.value
		}
	}
	return gjson.Result{}
}

func (o object) text(keys ...string) string { return scalar(o.first(keys...)) }

// list takes an array of texts or of objects with a text, or one text alone.
func (o object) list(keys ...string) []string {
	var list []string
	for _, item := range o.first(keys...).Array() {
		text := scalar(item)
		if item.IsObject() {
			text = cmp.Or(newObject(item).text("text", "description", "criterion", "title", "command", "path", "id"), text)
		}
		if text != "" {
			list = append(list, text)
		}
	}
	return list
}

// scalar keeps a number as written: the id 1.10 is not 1.1.
func scalar(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return strings.TrimSpace(value.String())
}

// prose gives the members other than those named as text, a paragraph each.
func (o object) prose(except ...string) string {
	var parts []string
	for _, m := range o.members {
		if text := asText(m.value); text != "" && !slices.Contains(except, m.name) {
			gap := " "
			if strings.Contains(text, "\n") || m.value.Type == gjson.JSON {
				gap = "\n"
			}
			parts = append(parts, m.key+":"+gap+text)
		}
	}
	return paragraphs(parts...)
}

// asText gives an array or an object as a list.
func asText(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return strings.ReplaceAll(scalar(value), "\r", "")
	}
	var items []string
	for key, item := range value.ForEach {
		text := asText(item)
		switch {
		case text == "":
			continue
		case value.IsObject() && item.Type == gjson.JSON:
			text = key.Str + ":\n" + text
		case value.IsObject():
			text = key.Str + ": " + text
		case item.IsObject():
			text = strings.ReplaceAll(strings.TrimPrefix(text, "- "), "\n- ", "\n")
		}
		items = append(items, "- "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	return strings.Join(items, "\n")
}
