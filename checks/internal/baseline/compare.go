package baseline

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A Move is one recorded thing that is no longer so.
type Move struct {
	Of, Was, Is string
	By          float64 // of a quantity
}

func (m Move) String() string {
	text := fmt.Sprintf("%s moved from %s to %s", m.Of, m.Was, m.Is)
	if m.By > 0 || m.By < 0 { // and so not NaN
		text += fmt.Sprintf(", by %+.3g", m.By)
	}
	return text
}

// Compare lists what has moved, and names what is there now but was not recorded.
func Compare(recorded, now Entry) (moved []Move, added []string) {
	var r reporter
	cmp.Equal(recorded, now, cmp.Reporter(&r), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Entry{}, "Given", "GivenDraws"))
	return r.moved, r.added
}

// A reporter collects go-cmp's differences, whose own text is unstable on purpose.
type reporter struct {
	path  cmp.Path
	moved []Move
	added []string
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }
func (r *reporter) PopStep()                   { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	of := strings.ToLower(strings.ReplaceAll(r.path.String(), ".", " of the "))
	if key, ok := r.path.Last().(cmp.MapIndex); ok {
		of = key.Key().String()
	}
	was, is := r.path.Last().Values()
	switch {
	case !was.IsValid():
		r.added = append(r.added, of)
	case !is.IsValid():
		r.moved = append(r.moved, Move{Of: of, Was: fmt.Sprint(was), Is: "nothing"})
	default:
		move := Move{Of: of, Was: fmt.Sprint(was), Is: fmt.Sprint(is)}
		if before, ok := reflect.TypeAssert[Quantity](was); ok {
			move.By = is.Interface().(Quantity).Value - before.Value
		}
		r.moved = append(r.moved, move)
	}
}
