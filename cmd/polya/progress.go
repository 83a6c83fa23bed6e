package main

import (
	"io"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// A progress takes increments of the work done and the work planned.
type progress = func(done, planned int64)

// showProgress draws a bar on a terminal once a run has proved long. Calling
// finish erases it.
func showProgress(w io.Writer) (report progress, finish func()) {
	const patience, tick = 500 * time.Millisecond, 100 * time.Millisecond
	if _, ok := terminalWidth(w); !ok {
		return nil, func() {}
	}
	var allDone, allPlanned atomic.Int64
	started, finished, erased := time.Now(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(erased)
		select {
		case <-finished:
			return
		case <-time.After(patience):
		}
		display := mpb.New(mpb.WithOutput(w), mpb.WithWidth(50))
		bar := display.AddBar(0, mpb.BarRemoveOnComplete(),
			mpb.AppendDecorators(decor.Percentage(decor.WCSyncSpaceR), decor.NewElapsed(decor.ET_STYLE_GO, started)))
		for {
			bar.SetTotal(allPlanned.Load(), false)
			bar.SetCurrent(allDone.Load())
			select {
			case <-finished:
				bar.Abort(true)
				display.Wait()
				return
			case <-time.After(tick):
			}
		}
	}()
	report = func(done, planned int64) {
		allDone.Add(done)
		allPlanned.Add(planned)
	}
	return report, func() {
		close(finished)
		<-erased
	}
}
