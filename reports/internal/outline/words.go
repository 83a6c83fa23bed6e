package outline

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/polya/checks/result"
)

// Significant digits: of gaps and bounds, and of the figures that a reader came for.
const (
	rough = 3
	fine  = 6

	// Shortest is as many as it takes to read the same number back.
	Shortest = -1
)

// Number writes x to some significant digits, so that nothing small rounds to
// zero. A whole number is written in full, and one that is not finite not at all.
func Number(x float64, digits int) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case x == 0:
		return "0"
	case size < 1e15 && (x == math.Trunc(x) || digits > 0 && size >= math.Pow10(digits)-0.5):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', digits, 64), "e-0", "e-", 1)
}

// Apart writes the numbers with as many more digits as it takes for neighbours that differ to look different.
func Apart(digits int, xs ...float64) []string {
	texts := make([]string, len(xs))
	for i := 0; i < len(xs); i++ {
		texts[i] = Number(xs[i], digits)
		if i > 0 && texts[i] == texts[i-1] && xs[i] != xs[i-1] && digits < 17 {
			digits, i = digits+1, -1
		}
	}
	return texts
}

// roundedUp writes two digits of a bound or a reach, never claiming a finer one than there was.
func roundedUp(x float64) string {
	if unit := math.Pow(10, math.Floor(math.Log10(x))-1); unit > 0 {
		x = math.Ceil(x/unit-1e-9) * unit
	}
	return Number(x, 2)
}

// value reads an optional number. JSON cannot tell a missing one from one that is not finite, so neither does a report.
func value(x *result.Float) float64 {
	if x == nil || math.IsInf(float64(*x), 0) {
		return math.NaN()
	}
	return float64(*x)
}

func optional(x *result.Float, digits int) string { return Number(value(x), digits) }

func interval(ends result.Interval) string {
	return between(Apart(fine, float64(ends[0]), float64(ends[1])))
}

func between(ends []string) string { return join(" to ", slices.Compact(ends)...) }

// grouped writes a count with commas between its thousands.
func grouped[N int | int64](n N) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// count writes "1 draw" or "3,000 draws".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(present(parts...), separator)
}

func present(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// around sets text between two others, or gives nothing if there is no text.
func around(before, text, after string) string { return when(text != "", before+text+after) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Visible replaces whatever would act on a terminal, reorder a line or break
// XML with its Go escape. Line breaks and tabs become spaces.
func Visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case r == utf8.RuneError && size == 1, !unicode.IsGraphic(r):
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// Witness words a witness, or gives nothing for none.
func Witness(w *result.Witness) string {
	if w == nil {
		return ""
	}
	where := join(", ",
		when(w.Row > 0, "in row "+grouped(w.Row)),
		when(w.Draw > 0, "at draw "+grouped(w.Draw)),
		when(len(w.Versus) == 0, around("after ", sequence(w.Sequence), "")),
		around("with ", w.State, ""))
	what := join(", ", w.Of+around(" is ", w.Observed, ""), around("expected ", w.Expected, ""))
	if len(w.Versus) > 0 {
		what = join(" ", sequence(w.Sequence), "has", w.Of, w.Observed) +
			", but " + join(" ", sequence(w.Versus), "has", w.Expected)
	}
	return join(": ", where, what)
}

// sequence writes draws in order, and a long run of one name as "red×39".
func sequence(names []string) string {
	const longestSpelt = 4
	var words []string
	for len(names) > 0 {
		run := 1
		for run < len(names) && names[run] == names[0] {
			run++
		}
		if run > longestSpelt {
			words = append(words, names[0]+"×"+strconv.Itoa(run))
		} else {
			words = append(words, names[:run]...)
		}
		names = names[run:]
	}
	return strings.Join(words, " ")
}
