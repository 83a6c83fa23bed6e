package checks

import (
	"context"

	"example.com/polya/checks/result"
)

// A Family is a group of checks that share their experiments.
type Family struct {
	Kinds  []string // the first words of its checks' and findings' names
	Weight float64  // its claim on a subject's false-alarm budget; 0 if it is exact

	// Run divides falseAlarm among the family's own checks.
	Run func(ctx context.Context, s *Subject, falseAlarm float64) (result.Part, error)
}

// Families are all the checks of verify, in the order of the report.
var Families = []Family{
	{Kinds: []string{"ks", "values", "mean", "spread"}, Weight: 4, Run: agreement},
	{Kinds: []string{"martingale"}, Weight: 1, Run: sampledMartingale},
	{Kinds: []string{"limit"}, Weight: 1, Run: limit},
	{Kinds: []string{"martingale", "heading"}, Run: exactDrift},
	{Kinds: []string{"exchangeability", "exchangeable", "coin"}, Run: exactOrderings},
	{Kinds: []string{"exchangeability"}, Weight: 1, Run: frequencies},
	{Kinds: []string{"ranges"}, Run: ranges},
}
