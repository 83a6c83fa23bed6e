package main

import (
	"encoding/json"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/polya/checks/result"
)

// replay FILE runs the replay command of every failed check in a saved result,
// through a shell, and asserts that it gives the same numbers.
func replay(ts *testscript.TestScript, _ bool, args []string) {
	read := func(name string) []result.Check {
		var r result.Result
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(name)), &r))
		return slices.DeleteFunc(r.Checks, func(c result.Check) bool { return c.Verdict != result.Fail })
	}
	failures := read(args[0])
	if len(failures) == 0 {
		ts.Fatalf("%s has no failure to replay", args[0])
	}
	for _, failure := range failures {
		ts.Check(ts.Exec("sh", "-c", failure.Replay+" --format json; test $? = 1"))
		again := slices.DeleteFunc(read("stdout"), func(c result.Check) bool { return c.Name != failure.Name })
		if diff := cmp.Diff([]result.Check{failure}, again); diff != "" {
			ts.Fatalf("%s differs:\n%s", failure.Replay, diff)
		}
	}
}
