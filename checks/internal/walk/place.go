package walk

import (
	"fmt"
	"math/bits"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// Windows is the number of windows of draws: draw 1, draws 2 and 3, draws 4 to 7, and so on.
const Windows = 24

// Window is that of the draw that follows so many.
func Window(draws int) int { return min(bits.Len(uint(draws+1))-1, Windows-1) }

// During is a witness of something measured over a window.
func During(window int, of string) *result.Witness {
	switch window {
	case 0:
		return &result.Witness{Draw: 1, Of: of}
	case Windows - 1:
		return &result.Witness{Of: fmt.Sprintf("%s, from draw %d on,", of, 1<<window)}
	}
	return &result.Witness{Of: fmt.Sprintf("%s, from draw %d to %d,", of, 1<<window, 2<<window-1)}
}

// Place is a witness of something measured at the next draw from a view.
func Place(rule *rules.Rule, view *sims.View, of string) *result.Witness {
	state := rule.Describe(view.Likeliest())
	if view.States() > 1 {
		state += fmt.Sprintf(" (the likeliest of %d hidden states)", view.States())
	}
	return &result.Witness{Draw: view.Draws() + 1, State: state, Of: of}
}

// Impossible is the witness of a walk that ended before its path did.
func (w *Walker) Impossible(path []int32, end *End) *result.Witness {
	name := path[end.Draws]
	if w.Seating != nil {
		name = int32(w.size(name))
	}
	witness := Place(w.rule, end.View, "the number of times that "+w.Observer.Label(name)+" came up")
	witness.Observed, witness.Expected = "1", "0, as it has no chance there"
	if branches, _ := w.Observer.Next(end.View); len(branches) == 0 {
		witness.Expected = "0, as the urn has halted"
	}
	return witness
}

// MayHalt reports whether the urn may have halted by a view with these branches.
func MayHalt(branches []sims.Branch) bool {
	going := 0.0
	for _, branch := range branches {
		going += branch.Chance.Float64() + branch.Chance.Radius()
	}
	return going < 1-0x1p-40
}
