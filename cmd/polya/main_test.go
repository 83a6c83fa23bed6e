package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"polya": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "replay": replay},
	})
}

// status N ARG... runs polya and asserts its exit code, which "! exec" would not.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("polya", args[1:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func TestAnInterruptedRunWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	folder := t.TempDir()
	var stdout, stderr bytes.Buffer
	code := run(ctx, []string{"verify", "polya", "--out", filepath.Join(folder, "report.html")}, nil, &stdout, &stderr)
	if left, _ := os.ReadDir(folder); code != exitInterrupted || stdout.Len() > 0 || len(left) > 0 {
		t.Errorf("exit status %d, output %q, files %v", code, &stdout, left)
	}
}
