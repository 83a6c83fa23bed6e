package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fence   = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
	prompt  = regexp.MustCompile(`(?m)^\$ `)
	elision = regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`)
)

// TestDocs reads each page from the top. It saves each block that has a title,
// and runs each console block's commands, whose output must be what the page
// shows. A line of three dots stands for any lines, and [exit N] for a status.
func TestDocs(t *testing.T) {
	if testing.Short() {
		t.Skip("the pages' commands run at full size")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			folder := t.TempDir()
			for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
				switch language, title, body := block[1], block[2], block[3]; {
				case title != "":
					save(t, filepath.Join(folder, title), body)
				case language == "console":
					for _, exchange := range prompt.Split(body, -1)[1:] {
						command, shown, _ := strings.Cut(strings.ReplaceAll(exchange, "\\\n", ""), "\n")
						runShown(t, folder, command, shown)
					}
				}
			}
		})
	}
}

func save(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func runShown(t *testing.T, folder, command, shown string) {
	need(t, "sh")
	for _, program := range []string{"python3", "parallel"} {
		if strings.Contains(command, program+" ") {
			need(t, program)
		}
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir = folder
	output, err := shell.CombinedOutput()
	if err != nil {
		output = fmt.Appendf(output, "[exit %d]\n", shell.ProcessState.ExitCode())
	}
	want := elision.ReplaceAllString(regexp.QuoteMeta(shown), `(?:.*\n)*`)
	if !regexp.MustCompile(`\A`+want+`\z`).Match(output) || (err != nil) != strings.Contains(shown, "[exit ") {
		t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, output, shown)
	}
}

// need skips where a program is missing, except under .ci/run, which installs them all.
func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil && os.Getenv("POLYA_NO_SKIP") == "" {
		t.Skip(err)
	}
}
