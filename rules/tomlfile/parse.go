// Package tomlfile reads TOML into a tree that keeps each value's line and each
// number's text, for rule files and claims files. It imports nothing of this module.
package tomlfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBytes is the largest file that is read.
const maxBytes = 1 << 20

// Read returns a file's bytes, or enough of them for Parse to refuse it.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// Parse returns the document's top table. Errors name the file as name.
func Parse(name string, text []byte) (*Value, error) {
	if len(text) > maxBytes {
		return nil, Place{File: name}.Errorf("is larger than the limit of %d bytes", maxBytes)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err == nil {
		err = toml.Unmarshal(text, new(any)) // the parser below leaves repeated keys to its caller
	}
	if err != nil {
		return nil, syntaxError(name, text, err)
	}

	b := builder{file: name}
	offset := 0
	for line := range bytes.Lines(text) {
		b.lineStarts = append(b.lineStarts, offset)
		offset += len(line)
	}
	root := &Value{Place: Place{name, 1}, Key: "the file", kind: unstable.Table}
	current := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			b.fill(b.descend(current, node), node.Value())
		case unstable.ArrayTable:
			list := b.descend(root, node)
			list.kind = unstable.Array
			current = &Value{Place: b.place(node.Child()), Key: list.Key, kind: unstable.Table}
			list.children = append(list.children, current)
		default:
			current = b.descend(root, node)
		}
	}
	return root, parser.Error()
}

func syntaxError(name string, text []byte, err error) error {
	place, message := Place{File: name}, strings.TrimPrefix(err.Error(), "toml: ")
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		place.Line, _ = decoding.Position()
		if lines := strings.Split(string(text), "\n"); place.Line <= len(lines) {
			line := strings.TrimSpace(lines[place.Line-1])
			return place.Errorf("not valid TOML: %s, in %.80q (%s)", message, line, advice(line))
		}
	}
	return place.Errorf("not valid TOML: %s", message)
}

// advice gives the way out of the likeliest slip in a line that is not TOML.
func advice(line string) string {
	unquoted := regexp.MustCompile(`"[^"]*"|'[^']*'|#.*`).ReplaceAllString(line, `""`)
	for _, slip := range [][2]string{
		{`^\[+ *(draw|claim)s? *\]`, "head each entry with [[$1]]"},
		{`\b(True|False|TRUE|FALSE)\b`, "write true and false in lower case"},
		{`[=\[,] *-?\.\d`, "a decimal begins with a digit, as in 0.5"},
		{`(^|[{,]) *(\w+|"") *:`, "write key = value, with = in place of :"},
		{`\d */ *\d`, `a fraction goes in quotes, as in "2/3"`},
	} {
		pattern := regexp.MustCompile(slip[0])
		if match := pattern.FindStringSubmatchIndex(unquoted); match != nil {
			return string(pattern.ExpandString(nil, slip[1], unquoted, match))
		}
	}
	return "text and formulas go in straight quotes; decimals take a point"
}

type builder struct {
	file       string
	lineStarts []int
}

func (b *builder) place(node *unstable.Node) Place {
	return Place{b.file, sort.SearchInts(b.lineStarts, int(node.Raw.Offset)+1)}
}

// descend follows node's dotted key from table, making tables as it goes.
func (b *builder) descend(table *Value, node *unstable.Node) *Value {
	for parts := node.Key(); parts.Next(); {
		if table.kind == unstable.Array {
			table = table.children[len(table.children)-1]
		}
		key := string(parts.Node().Data)
		child := table.byKey[key]
		if child == nil {
			child = &Value{Place: b.place(parts.Node()), Key: key, kind: unstable.Table}
			if table.byKey == nil {
				table.byKey = map[string]*Value{}
			}
			table.byKey[key], table.children = child, append(table.children, child)
		}
		table = child
	}
	return table
}

func (b *builder) fill(value *Value, node *unstable.Node) {
	if node.Kind != unstable.InlineTable {
		value.kind, value.text = node.Kind, string(node.Data)
	}
	for children := node.Children(); children.Next(); {
		child := children.Node()
		if child.Kind == unstable.KeyValue {
			b.fill(b.descend(value, child), child.Value())
			continue
		}
		item := &Value{Place: value.Place, Key: value.Key, kind: unstable.Table}
		if child.Raw.Length > 0 {
			item.Place = b.place(child)
		}
		b.fill(item, child)
		value.children = append(value.children, item)
	}
}
