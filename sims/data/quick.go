package data

import (
	"slices"
	"strings"
)

// These are the quick ways through the commonest files, which have one cell a row.
// Each stops at any other line, or at one that would fill the batch, so that batches end alike either way.

// takeWholes takes lines of a few digits.
func (t *table) takeWholes(s *text) {
	taken := len(t.batch.Rows)
	values, rows := slices.Grow(t.batch.Values, batchRuns-taken)[:batchRuns], slices.Grow(t.batch.Rows, batchRuns-taken)[:batchRuns]
	block, start, whole := s.block, 0, 0
	offset := s.number + 1 - taken // from a run's place in the batch to its row
	for i := range len(block) {
		if isDigit(block[i]) {
			whole = 10*whole + int(block[i]-'0')
			continue
		}
		if block[i] != '\n' || i == start || i-start > exactDigits || taken >= batchRuns-1 {
			break
		}
		values[taken], rows[taken] = float64(whole), taken+offset
		taken, start, whole = taken+1, i+1, 0
	}
	t.header.Runs += int64(taken - len(t.batch.Rows))
	s.block, s.number, t.batch.Values, t.batch.Rows = block[start:], taken+offset-1, values[:taken], rows[:taken]
}

// takeLetters takes lines such as RRBRBR, which are too long to be one draw's name.
func (t *table) takeLetters(s *text) {
	for header := t.title(0); len(t.batch.Rows) < batchRuns-1; t.header.Runs++ {
		end := strings.IndexByte(s.block, '\n')
		if end <= t.names.longest || len(t.draws)+end >= batchDraws || !isPlain(s.block[:end]) || s.block[:end] == header {
			return
		}
		draws, ok := t.names.appendLetters(t.draws, s.block[:end])
		if !ok {
			return
		}
		t.draws, s.block, s.number = draws, s.block[end+1:], s.number+1
		t.endPath(len(draws) - end)
		t.batch.Rows = append(t.batch.Rows, s.number)
	}
}
