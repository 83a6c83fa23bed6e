package result

// A Figure is the series behind one picture, thinned to what can be seen: a few hundred points each.
type Figure struct {
	Subject string   `json:"subject"`
	Kind    string   `json:"kind"` // "fan", "histogram", "cdf-gap", "drift", "limit", "climb", "sweep"
	Title   string   `json:"title"`
	X       string   `json:"x"`
	Y       string   `json:"y"`
	LogX    bool     `json:"log_x,omitempty"`
	Series  []Series `json:"series"`
}

// A Mark is how a series is drawn.
type Mark string

// The marks.
const (
	Line   Mark = "line"
	Points Mark = "points" // with error bars, if it has Low and High
	Bars   Mark = "bars"   // centred on X
	Band   Mark = "band"   // from Low to High; it has no Y
	Trace  Mark = "trace"  // one of many thin lines, left out of the legend
)

// A Series is one set of points in a figure.
type Series struct {
	Name string  `json:"name,omitempty"`
	Mark Mark    `json:"mark"`
	X    []Float `json:"x"`
	Y    []Float `json:"y,omitempty"`
	Low  []Float `json:"low,omitempty"`
	High []Float `json:"high,omitempty"`
}

// Bulk gives the first and last of some masses that are left when each tail of less than faint is trimmed.
func Bulk(mass []float64, faint float64) (first, last int) {
	last = len(mass) - 1
	for tail := 0.0; first < last && tail+mass[first] < faint; first++ {
		tail += mass[first]
	}
	for tail := 0.0; first < last && tail+mass[last] < faint; last-- {
		tail += mass[last]
	}
	return first, last
}
