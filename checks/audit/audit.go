// Package audit judges the claims that a source printed, as written down in a
// claims file. No claim has code of its own: each is a kind, a rule and a figure.
// It imports rules, oracles, sims and checks.
package audit

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/polya/checks/internal/proof"
	"example.com/polya/checks/result"
	"example.com/polya/rules/tomlfile"
	"example.com/polya/sims"
)

//go:embed articles/*.toml
var articles embed.FS

var builtinNames = []string{"decides-once", "past-predicts"}

// A File is a claims file whose claims are well formed and whose rules bind.
type File struct {
	Name   string // a built-in's name, or the path
	Source string
	Input  result.Input

	claims []*claim
}

// Builtin returns the claims of the two articles.
func Builtin() ([]*File, error) {
	files := make([]*File, len(builtinNames))
	for i, name := range builtinNames {
		var err error
		if files[i], err = Open(name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Open reads the claims file at path, or the built-in one of that name.
func Open(path string) (*File, error) {
	var text []byte
	var err error
	if slices.Contains(builtinNames, path) {
		text, err = articles.ReadFile("articles/" + path + ".toml")
	} else if text, err = tomlfile.Read(path); err != nil && filepath.Ext(path) == "" {
		err = fmt.Errorf("%w; for a built-in audit, %s", err, tomlfile.Suggest(path, builtinNames))
	}
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

// An auditor judges the claims of one file.
type auditor struct {
	run   sims.Run
	alpha float64 // each claim's share of the false-alarm budget

	passes map[string][]sims.Stop
	states int // held in passes
	coins  map[string]coin
}

// undecided says why this computation leaves a claim open, though another might not.
type undecided string

func (u undecided) Error() string { return string(u) }

// Audit judges the claims that only accepts, or all if it is nil. If every claim
// is true, any is refuted with probability at most falseAlarm, over the source's
// simulations and these. A claim's verdict never depends on which others are asked for.
func (f *File) Audit(ctx context.Context, run sims.Run, falseAlarm float64, only func(id string) bool) (result.Part, error) {
	if !(falseAlarm > 0 && falseAlarm < 1) {
		return result.Part{}, errors.New("--false-alarm must be between 0 and 1")
	}
	a := f.auditor(run, falseAlarm)
	var part result.Part
	judged := map[*claim]*judgement{}
	for _, c := range f.claims {
		if only != nil && !only(c.id) {
			continue
		}
		if judged[c] == nil {
			if err := a.judgeTogether(ctx, f.sharing(c), judged); err != nil {
				return result.Part{}, err
			}
		}
		entry := judged[c].Claim
		entry.Undecided = entry.Verdict == result.Open && !judged[c].undecidable
		entry.Subject, entry.ID, entry.Says, entry.Expect, entry.Printed = f.Name, c.id, c.says, c.expect, c.printedText()
		entry.Replay = result.Command("audit", f.Name, "--only", c.id, "--seed", run.Seed, "--false-alarm", falseAlarm)
		part.Claims = append(part.Claims, entry)
	}
	return part, nil
}

// auditor divides the budget among the claims that chance could refute.
func (f *File) auditor(run sims.Run, falseAlarm float64) *auditor {
	noisy := 0.0
	for _, c := range f.claims {
		if c.kind.noisy {
			noisy++
		}
	}
	return &auditor{run: run, alpha: falseAlarm / max(noisy, 1), passes: map[string][]sims.Stop{}, coins: map[string]coin{}}
}

// A judgement is a claim's entry in the result.
type judgement struct {
	result.Claim
	undecidable bool // whether it is open because no computation could decide it

	fits []result.Interval // the values of its unknown
	gaps bool              // whether there are whole values of it that were not tried
}

// judgeTogether judges claims that share an unknown, or a single claim.
func (a *auditor) judgeTogether(ctx context.Context, claims []*claim, judged map[*claim]*judgement) (err error) {
	for _, c := range claims {
		if judged[c], err = a.judge(ctx, c); err != nil {
			return err
		}
	}
	return a.reconcile(ctx, claims, judged)
}

func (a *auditor) judge(ctx context.Context, c *claim) (*judgement, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	j, err := c.kind.judge(a, ctx, c)
	if reason, open := errors.AsType[undecided](err); open {
		j.Verdict, j.Reason = result.Open, string(reason)
	} else if err != nil {
		return nil, fmt.Errorf("%v: claim %s: %w", c.place, c.id, err)
	}
	return &j, nil
}

// note adds a phrase to the reason.
func (j *judgement) note(format string, args ...any) {
	j.Reason = proof.Join(j.Reason, fmt.Sprintf(format, args...))
}
