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
	exact   map[string]int32
	folded  map[string]int32 // by fold of the spelling
	letters [256]int32       // of one-byte spellings
	longest int
	known   map[string][]int32 // short cells already read
}

func newNames(rule *rules.Rule, labels string) (*names, error) {
	if rule.Colours != nil && labels != "" {
		return nil, errors.New("--labels names the draws of a rule with fixed colours; this rule's colours need no names, so leave it out")
	}
	n := &names{of: rule.Names, exact: map[string]int32{}, folded: map[string]int32{}, known: map[string][]int32{}}
	// Each kind of spelling overrides the one before.
	initials, whole := map[string]int32{}, map[string]int32{}
	for i, name := range rule.Names {
		initial, _ := utf8.DecodeRuneInString(name)
		claim(initials, string(initial), int32(i))
		whole[name] = int32(i)
	}
	n.learn(initials)
	n.learn(whole)
	given, err := n.parseLabels(labels)
	n.learn(given)
	for b := range n.letters {
		if n.letters[b] = unknown; b < utf8.RuneSelf {
			n.letters[b] = n.one([]byte{byte(b)})
		}
	}
	return n, err
}

// claim gives a spelling to a draw, or to none if another has it.
func claim(spellings map[string]int32, spelling string, draw int32) {
	if other, taken := spellings[spelling]; taken && other != draw {
		draw = unknown
	}
	spellings[spelling] = draw
}

func (n *names) learn(spellings map[string]int32) {
	folded := map[string]int32{}
	for spelling, draw := range spellings {
		claim(folded, fold([]byte(spelling)), draw)
		n.longest = max(n.longest, len(spelling))
	}
	for spelling := range n.exact {
		if _, overridden := folded[fold([]byte(spelling))]; overridden {
			delete(n.exact, spelling)
		}
	}
	for spelling, draw := range spellings {
		n.exact[spelling], n.folded[fold([]byte(spelling))] = draw, folded[fold([]byte(spelling))]
	}
}

// fold ignores letter case, and how a number is written.
func fold(spelling []byte) string {
	if p, ok := parseNumber(spelling, ','); ok && bytes.ContainsAny(spelling, ".,+") {
		return strconv.FormatFloat(p.value, 'f', -1, 64)
	}
	return strings.ToLower(string(spelling))
}

func (n *names) parseLabels(labels string) (map[string]int32, error) {
	given := map[string]int32{}
	for pair := range strings.FieldsFuncSeq(labels, func(r rune) bool { return r == ',' }) {
		label, name, _ := strings.Cut(pair, "=")
		label = strings.TrimSpace(label)
		draw := n.one([]byte(strings.TrimSpace(name)))
		if label == "" || draw == unknown {
			return nil, fmt.Errorf("--labels: %s is not LABEL=DRAW, where the draws are %s", quote(pair), strings.Join(n.of, ", "))
		}
		if claim(given, label, draw); given[label] == unknown {
			return nil, fmt.Errorf("--labels: %s is given to two draws", quote(label))
		}
	}
	return given, nil
}

func (n *names) one(spelling []byte) int32 {
	if draw, ok := n.exact[string(spelling)]; ok {
		return draw
	}
	if draw, ok := n.folded[fold(spelling)]; ok {
		return draw
	}
	return unknown
}

// append adds a cell's draws to a path. Where it cannot, it returns the part that it does not know.
func (n *names) append(path []int32, cell []byte) (longer []int32, strange []byte) {
	if len(cell) == 1 || len(cell) > n.longest {
		if longer, ok := n.appendLetters(path, cell); ok {
			return longer, nil
		}
	}
	if draws, ok := n.known[string(cell)]; ok {
		return append(path, draws...), nil
	}
	longer, strange = n.appendWords(path, cell)
	if strange == nil && len(cell) <= 32 && len(n.known) < 1<<12 {
		n.known[string(cell)] = slices.Clone(longer[len(path):])
	}
	return longer, strange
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

func isLetter(r rune) bool { return unicode.IsLetter(r) }

// example is a --labels flag that gives these spellings to the draws in turn.
func (n *names) example(spellings ...string) string {
	var pairs []string
	for i, spelling := range spellings[:min(len(spellings), len(n.of))] {
		pairs = append(pairs, spelling+"="+n.of[i])
	}
	return "--labels " + strings.Join(pairs, ",")
}
