package hats

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/jsonline"
)

// toJSON reduces what an expression gave to nil, bool, int, float64, string,
// []any and map[string]any.
func toJSON(v reflect.Value) (any, error) {
	switch {
	case !v.IsValid():
		return nil, nil
	case v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer:
		return toJSON(v.Elem())
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.CanInt():
		return int(v.Int()), nil
	case v.CanUint():
		return int(v.Uint()), nil
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return nil, errors.New("gives no finite number; is it a division by 0?")
	case v.CanFloat():
		return v.Float(), nil
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		return listToJSON(v)
	case v.Kind() == reflect.Map || v.Kind() == reflect.Struct:
		return fieldsToJSON(v)
	}
	return nil, errors.New("gives a function, not a value; call it")
}

func listToJSON(v reflect.Value) (_ any, err error) {
	items := make([]any, v.Len())
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = toJSON(v.Index(i))
	}
	return items, err
}

func fieldsToJSON(v reflect.Value) (any, error) {
	named := map[string]reflect.Value{}
	if v.Kind() == reflect.Map {
		for key, value := range v.Seq2() {
			named[fmt.Sprint(key)] = value
		}
	} else {
		for field, value := range v.Fields() {
			named[field.Tag.Get("expr")] = value
		}
	}
	fields := make(map[string]any, len(named))
	for name, value := range named {
		var err error
		if fields[name], err = toJSON(value); err != nil {
			return nil, errors.New("gives a map with a value that JSON cannot hold")
		}
	}
	return fields, nil
}

// convert gives a JSON value the Go type of a Kind.
func convert(value any, kind Kind) (any, error) {
	switch kind {
	case Text:
		return render(value), nil
	case Words:
		return appendWords([]string{}, value, 2), nil
	case Bool:
		if truth, ok := value.(bool); ok || value == nil {
			return truth, nil
		}
		return nil, fmt.Errorf("gives %s, not true or false", describe(value))
	case Int:
		if number, err := strconv.Atoi(strings.TrimSpace(render(value))); err == nil {
			return number, nil
		}
		return nil, fmt.Errorf("gives %s, not a whole number", describe(value))
	case List:
		if _, ok := value.([]any); !ok {
			return nil, fmt.Errorf("gives %s, not a list", describe(value))
		}
	}
	return value, nil
}

// mismatch names what a Kind needs, if no such Go value could be that.
func mismatch(gives reflect.Kind, kind Kind) string {
	switch {
	case gives == reflect.Invalid || gives == reflect.Interface:
	case kind == Bool && gives != reflect.Bool:
		return "true or false"
	case kind == List && gives != reflect.Slice:
		return "a list"
	case kind == Int && slices.Contains([]reflect.Kind{reflect.Bool, reflect.Slice, reflect.Map, reflect.Struct}, gives):
		return "a whole number"
	}
	return ""
}

// appendWords drops nil, and splices lists down to the given depth.
func appendWords(words []string, value any, depth int) []string {
	items, isList := value.([]any)
	switch {
	case value == nil:
	case isList && depth > 0:
		for _, item := range items {
			words = appendWords(words, item, depth-1)
		}
	default:
		words = append(words, render(value))
	}
	return words
}

// render writes a JSON value into text.
func render(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	text, _ := jsonline.Marshal(value) // a JSON value always encodes
	return string(text)
}

func describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "nothing"
	case []any:
		return "a list"
	case map[string]any:
		return "a map"
	case string:
		return fmt.Sprintf("the text %.40q", v)
	}
	return render(value)
}
