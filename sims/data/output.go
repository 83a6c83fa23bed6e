package data

import (
	"context"
	"fmt"
	"slices"
)

// A batch is full at this many runs, or this many draws or counts, which keeps it in the processor's cache.
const (
	batchRuns    = 4096
	batchEntries = 1 << 17
)

// An output gathers runs into batches.
type output struct {
	ctx     context.Context
	each    func(*Header, *Batch) error
	refusal error // what each returned, which is no fault of the file's

	header  Header
	batch   Batch
	draws   []int32   // the memory of the batch's paths
	entries []float64 // and of its vectors
}

func (o *output) note(format string, args ...any) {
	o.header.Details = append(o.header.Details, fmt.Sprintf(format, args...))
}

// endPath takes the draws from start on as one path.
func (o *output) endPath(start int) {
	o.batch.Paths = append(o.batch.Paths, slices.Clip(o.draws[start:]))
}

// endRun follows each value, path or vector, which stands for this many runs.
func (o *output) endRun(row int, runs int64) error {
	o.header.Runs += runs
	o.batch.Rows = append(o.batch.Rows, row)
	if len(o.batch.Rows) < batchRuns && len(o.draws)+len(o.entries) < batchEntries {
		return nil
	}
	return o.flush()
}

func (o *output) flush() error {
	b := &o.batch
	if len(b.Rows) == 0 {
		return nil
	}
	if o.refusal = o.ctx.Err(); o.refusal == nil {
		o.refusal = o.each(&o.header, b)
	}
	*b = Batch{b.Values[:0], b.Paths[:0], b.Vectors[:0], b.Weights[:0], b.Rows[:0], b.Strata[:0]}
	o.draws, o.entries = o.draws[:0], o.entries[:0]
	return o.refusal
}
