package data

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/polya/rules"
)

// unknown is the draw of a spelling that has none, or more than one.
const unknown = -1

// names turns what a file calls its draws into indices of the rule's Names.
type names struct {
	of      []string
	ranks   [3][]spelling    // the labels given, the names, and their initials: each outranks the next
	letters [256]int32       // of one-byte spellings
	known   map[string]int32 // short spellings already looked up
	longest int
}

type spelling struct {
	text, folded string
	draw         int32
}

func newNames(rule *rules.Rule, labels string) (*names, error) {
	if rule.Colours != nil && labels != "" {
		return nil, errors.New("--labels names the draws of a rule with fixed colours; this rule's colours need no names, so leave it out")
	}
	n := &names{of: rule.Names, known: map[string]int32{}}
	for i, name := range rule.Names {
		initial, _ := utf8.DecodeRuneInString(name)
		n.learn(1, name, int32(i))
		n.learn(2, string(initial), int32(i))
	}
	unlabelled := *n
	for pair := range strings.FieldsFuncSeq(labels, func(r rune) bool { return r == ',' }) {
		label, name, _ := strings.Cut(pair, "=")
		label = strings.TrimSpace(label)
		draw := unlabelled.lookUp(strings.TrimSpace(name))
		if label == "" || draw == unknown {
			return nil, fmt.Errorf("--labels: %s is not LABEL=DRAW, where the draws are %s", quote(pair), strings.Join(n.of, ", "))
		}
		if n.learn(0, label, draw); n.lookUp(label) == unknown {
			return nil, fmt.Errorf("--labels: %s is given to two draws", quote(label))
		}
	}
	for b := range n.letters {
		n.letters[b] = n.lookUp(string([]byte{byte(b)}))
	}
	return n, nil
}

func (n *names) learn(rank int, text string, draw int32) {
	n.ranks[rank], n.longest = append(n.ranks[rank], spelling{text, fold([]byte(text)), draw}), max(n.longest, len(text))
}

// fold ignores letter case, and how a number is written.
func fold(spelling []byte) string {
	if p, ok := parseNumber(spelling, ','); ok && bytes.ContainsAny(spelling, ".,+") {
		return strconv.FormatFloat(p.value, 'f', -1, 64)
	}
	return strings.ToLower(string(spelling))
}

// lookUp prefers, within a rank, a spelling in the same letter case.
func (n *names) lookUp(text string) int32 {
	folded := fold([]byte(text))
	for _, rank := range n.ranks {
		for _, loosely := range []bool{false, true} {
			draw := int32(unknown)
			for _, s := range rank {
				if s.text == text || loosely && s.folded == folded {
					if draw != unknown && draw != s.draw {
						return unknown
					}
					draw = s.draw
				}
			}
			if draw != unknown {
				return draw
			}
		}
	}
	return unknown
}

// one is lookUp with a memory.
func (n *names) one(text []byte) int32 {
	draw, ok := n.known[string(text)]
	if !ok {
		if draw = n.lookUp(string(text)); len(text) <= 32 && len(n.known) < 1<<12 {
			n.known[string(text)] = draw
		}
	}
	return draw
}

// append adds a cell's draws to a path. Where it cannot, it returns the part that it does not know.
func (n *names) append(path []int32, cell []byte) (longer []int32, strange []byte) {
	if len(cell) <= n.longest {
		if draw := n.one(cell); draw != unknown {
			return append(path, draw), nil
		}
	}
	if longer, ok := n.appendLetters(path, cell); ok && len(cell) > 0 {
		return longer, nil
	}
	return n.appendWords(path, cell)
}

// appendLetters is the inner loop for rows such as RRBR.
func (n *names) appendLetters(path []int32, cell []byte) ([]int32, bool) {
	path = slices.Grow(path, len(cell))
	draws, letters := path[len(path):][:len(cell)], &n.letters
	var all int32
	for i, b := range cell {
		draws[i] = letters[b]
		all |= letters[b]
	}
	return path[:len(path)+len(cell)], all != unknown
}

// appendWords reads a name, or a list of names or of runs of initials.
func (n *names) appendWords(path []int32, cell []byte) (longer []int32, strange []byte) {
	if draw := n.one(cell); draw != unknown {
		return append(path, draw), nil
	}
	longer = path
	for word := range bytes.FieldsFuncSeq(cell, isPunctuation) {
		if draw := n.one(word); draw != unknown {
			longer = append(longer, draw)
			continue
		}
		for letter := range bytes.SplitSeq(word, nil) {
			draw := n.one(letter)
			if draw == unknown && n.nearlyInitials(word) {
				return path, letter
			} else if draw == unknown {
				return path, word
			}
			longer = append(longer, draw)
		}
	}
	if len(longer) == len(path) {
		return path, append([]byte{}, cell...)
	}
	return longer, nil
}

// nearlyInitials reports whether a word is most likely a run of initials with a slip in it.
func (n *names) nearlyInitials(word []byte) bool {
	known := 0
	for _, b := range word {
		if n.letters[b] != unknown {
			known++
		}
	}
	return 3*known > 2*len(word)
}

func isPunctuation(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|[]()'"`, r) }

// example is a --labels flag that gives these spellings to the draws in turn.
func (n *names) example(spellings ...string) string {
	var pairs []string
	for i, spelling := range spellings[:min(len(spellings), len(n.of))] {
		pairs = append(pairs, spelling+"="+n.of[i])
	}
	return "--labels " + strings.Join(pairs, ",")
}
