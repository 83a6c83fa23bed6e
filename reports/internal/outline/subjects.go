package outline

import (
	"math"
	"slices"
	"strings"

	"example.com/polya/checks/result"
)

// A Subject is one rule or claims file, with its entries.
type Subject struct {
	result.Subject
	result.Part
}

// Subjects sorts a result's entries under their subjects, in the run's order.
func Subjects(r *result.Result) []*Subject {
	var subjects []*Subject
	byName := map[string]*Subject{}
	named := func(name string) *Subject {
		if byName[name] == nil {
			byName[name] = &Subject{Subject: result.Subject{Name: name}}
			subjects = append(subjects, byName[name])
		}
		return byName[name]
	}
	for _, subject := range r.Subjects {
		named(subject.Name).Subject = subject
	}
	for _, check := range r.Checks {
		named(check.Subject).Add(result.Part{Checks: []result.Check{check}})
	}
	for _, finding := range r.Findings {
		named(finding.Subject).Add(result.Part{Findings: []result.Finding{finding}})
	}
	for _, claim := range r.Claims {
		named(claim.Subject).Add(result.Part{Claims: []result.Claim{claim}})
	}
	for _, figure := range r.Figures {
		named(figure.Subject).Add(result.Part{Figures: []result.Figure{figure}})
	}
	return slices.DeleteFunc(subjects, func(s *Subject) bool {
		return len(s.Checks)+len(s.Findings)+len(s.Claims)+len(s.Figures) == 0
	})
}

// Status is the subject's verdict. One whose every entry was skipped has none.
func (s *Subject) Status() Status {
	verdict := s.Verdict()
	undecided := slices.ContainsFunc(s.Claims, func(c result.Claim) bool { return c.Outcome() == result.Inconclusive })
	if verdict == result.Inconclusive && verdicts(s.Checks)[result.Inconclusive] == 0 && !undecided {
		verdict = result.Skipped
	}
	return status(verdict)
}

// Title names the subject and its horizon.
func (s *Subject) Title() string {
	return join(", ", s.Name, when(s.Draws > 0 && !strings.HasSuffix(s.Name, " draws"), count(s.Draws, "draw")))
}

// Tables lists the subject's every check, finding and claim.
func (s *Subject) Tables() []Section {
	return slices.DeleteFunc([]Section{checkTable(s.Checks, s.Findings), Findings(s.Findings), claimTable(s.Claims)}, Section.Empty)
}

// Tally counts the subject's checks or claims by verdict.
func (s *Subject) Tally() string { return join(", ", tally(s.Checks), rulings(s.Claims)) }

// Reach is the gap between two CDFs that all of the subject's KS checks detect. The clocks' coarser one stands apart.
func (s *Subject) Reach() string { return reach(s.Checks) }

func reach(checks []result.Check) string {
	var fast, clocks float64
	for _, check := range checks {
		switch detects := value(check.Detects); {
		case !strings.HasPrefix(check.Name, "ks ") || math.IsNaN(detects):
		case strings.Contains(check.Name, "-clocks "):
			clocks = max(clocks, detects)
		default:
			fast = max(fast, detects)
		}
	}
	return join(" ", when(fast > 0, roundedUp(fast)), when(clocks > 0, "(clocks "+roundedUp(clocks)+")"))
}

// Overview gives a line to each subject that has checks.
func Overview(subjects []*Subject) Section {
	s := Section{Columns: []Column{{"subject", Words}, {"draws", Whole}, {"passed", Whole}, {"skipped", Whole}, {"KS detects", Words}}}
	for _, subject := range subjects {
		if len(subject.Checks) == 0 {
			continue
		}
		counts := verdicts(subject.Checks)
		s.Rows = append(s.Rows, Row{Status: subject.Status(), Cells: []string{
			subject.Name, when(subject.Draws > 0, grouped(subject.Draws)), grouped(counts[result.Pass]),
			when(counts[result.Skipped] > 0, grouped(counts[result.Skipped])), subject.Reach(),
		}})
	}
	return s.pruned()
}

// Refutations counts a subject's claims, and lists those that are refuted as expected. Problems has any others.
func (s *Subject) Refutations() Section {
	section := claimTable(slices.DeleteFunc(slices.Clone(s.Claims), func(claim result.Claim) bool {
		return claim.Verdict != result.Refuted || claim.Outcome() == result.Fail
	}))
	section.Title, section.Lines = "Audit of "+s.Name, present(rulings(s.Claims))
	return section
}

func verdicts(checks []result.Check) map[result.Verdict]int {
	counts := map[result.Verdict]int{}
	for _, check := range checks {
		counts[check.Verdict]++
	}
	return counts
}

// tally counts checks by verdict: "1 failed, 30 passed, 2 skipped".
func tally(checks []result.Check) string {
	counts := verdicts(checks)
	part := func(verdict result.Verdict, word string) string {
		return when(counts[verdict] > 0, grouped(counts[verdict])+" "+word)
	}
	return join(", ", part(result.Fail, "failed"), part(result.Inconclusive, "inconclusive"),
		part(result.Pass, "passed"), part(result.Skipped, "skipped"))
}
