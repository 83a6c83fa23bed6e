package result

// A Distribution is the law of one measure, exact or sampled.
type Distribution struct {
	Rule   string `json:"rule"`
	Draws  int    `json:"draws"`
	Of     string `json:"of"`
	Oracle string `json:"oracle"`

	Values []float64 `json:"values"` // ascending, reachable ones only
	P      []float64 `json:"p,omitzero"`
	Counts []int64   `json:"counts,omitzero"`
	Urns   int64     `json:"urns,omitempty"`
	Mean   Float     `json:"mean"`
	SD     Float     `json:"sd"`

	Exact       []string `json:"exact,omitempty"` // P in fractions
	ExactValues []string `json:"exact_values,omitempty"`
	ExactMean   string   `json:"exact_mean,omitempty"`

	ErrorBound *Float `json:"error_bound,omitempty"` // on any probability summed in floats
	Unhalted   *Float `json:"unhalted,omitempty"`    // the mass still running, if the rule can halt
	Undefined  *Float `json:"undefined,omitempty"`   // the mass that halted where the measure has no value
}

// A Row is one cell of a sweep: a measure at one choice of parameters and horizon.
type Row struct {
	Subject  string            `json:"subject"`
	Params   map[string]string `json:"params"` // the varied ones
	Draws    int               `json:"draws"`
	Of       string            `json:"of"`
	Basis    Basis             `json:"basis"` // Within or Sampled
	Urns     int64             `json:"urns,omitempty"`
	Mean     Float             `json:"mean"`
	SD       Float             `json:"sd"`
	Bounds   Interval          `json:"bounds"` // on the mean
	SDBounds *Interval         `json:"sd_bounds,omitempty"`
	Reason   string            `json:"reason,omitempty"`
}
