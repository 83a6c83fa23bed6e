package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/polya/checks/result"
)

// mostInFull is the most subjects that are shown check by check without being asked.
const mostInFull = 4

// Summarised reports whether Body gives a line to each subject, and so leaves the failures to Problems.
func Summarised(r *result.Result, verbose bool) bool {
	return !verbose && len(Subjects(r)) > mostInFull
}

// Body is what a report shows apart from its verdict, its Problems and its Inputs.
func Body(r *result.Result, verbose bool) []Section {
	sections := []Section{Reading(r), Distribution(r, verbose)}
	subjects := Subjects(r)
	if !Summarised(r, verbose) {
		for _, subject := range subjects {
			if tables := subject.Tables(); len(tables) > 0 {
				tables[0].Title, tables[0].Lines = subject.Title(), present(subject.About)
				sections = append(sections, tables...)
			}
		}
		sections = append(sections, Horizons(r)...)
	} else {
		sections = append(append(sections, Overview(subjects)), Horizons(r)...)
		for _, subject := range subjects {
			sections = append(sections, subject.Refutations())
		}
		sections = append(sections, Section{Lines: []string{"--verbose shows every check, finding and claim, and why any was skipped."}})
	}
	sections = append(sections, Section{Lines: r.Notes})
	return slices.DeleteFunc(sections, Section.Empty)
}

// Reading says how outside data was understood.
func Reading(r *result.Result) Section {
	if r.Reading == nil {
		return Section{}
	}
	read := fmt.Sprintf("Read %s from %s as %s", count(r.Reading.Runs, "run"), r.Reading.Source, r.Reading.Layout)
	return Section{Lines: []string{join(": ", read, strings.Join(r.Reading.Details, "; ")) + "."}}
}

// Verdict is the outcome of the whole run, or nothing for a kind that judges nothing.
func Verdict(r *result.Result) Status {
	return Status{strings.ToUpper(string(r.Verdict)), r.Verdict}
}

// Totals counts the run's checks and claims.
func Totals(r *result.Result) []string {
	totals := present(
		when(len(r.Checks) > 0, count(len(r.Checks), "check")+": "+tally(r.Checks)),
		when(len(r.Claims) > 0, count(len(r.Claims), "claim")+": "+rulings(r.Claims)))
	if len(totals) == 0 {
		return present(when(r.Verdict != "", "nothing was checked"))
	}
	return totals
}

// Terms gives the seed, the budget and the shard.
func Terms(r *result.Result) string {
	var terms []string
	if r.Seed != nil {
		terms = append(terms, "seed "+strconv.FormatUint(*r.Seed, 10))
	}
	if r.FalseAlarm > 0 {
		terms = append(terms, "false-alarm budget "+Number(r.FalseAlarm, rough))
	}
	if r.Shard != nil {
		terms = append(terms, fmt.Sprintf("shard %d of %d only", r.Shard.Index, r.Shard.Of))
	}
	return strings.Join(terms, ", ")
}

// Conclusion is the verdict, the totals, the reach and the terms in one line.
func Conclusion(r *result.Result) string {
	return join(" ", Verdict(r).Word, join("; ", append(Totals(r), around("KS detects ", reach(r.Checks), ""), Terms(r))...))
}

// Inputs gives the version, and lists the files that the run read.
func Inputs(r *result.Result) Section {
	s := Section{Lines: []string{join(" ", "polya", r.Version)}, Columns: []Column{{"input", Words}, {"SHA-256", Words}}}
	for _, input := range r.Inputs {
		s.Rows = append(s.Rows, Row{Cells: []string{input.Name, input.SHA256}})
	}
	return s
}
