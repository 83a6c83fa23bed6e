package result

import (
	"fmt"
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// Command writes a replay command for a POSIX shell, quoted so that users' text stays text.
func Command(args ...any) string {
	words := []string{"polya"}
	for _, arg := range args {
		word := fmt.Sprint(arg)
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
