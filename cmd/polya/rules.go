package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
)

type rulesCommand struct {
	Name   string `arg:"" optional:"" help:"The rule whose file to print."`
	Format string `default:"text" enum:"text,json" placeholder:"NAME" help:"text or json."`
}

func (*rulesCommand) Help() string {
	return `Examples:

	polya rules
	polya rules friedman > mine.toml`
}

func (c *rulesCommand) Run(call *invocation) error {
	files := rules.Catalogue()
	if c.Name != "" {
		file, params, err := rules.Open(c.Name)
		if err != nil {
			return err
		}
		if len(params) > 0 {
			return fmt.Errorf("%s: rules prints a file as it stands; leave out the parameters, and edit its params", c.Name)
		}
		files = []*rules.File{file}
	}
	switch {
	case c.Format == "json":
		return writeRulesJSON(call.stdout, files)
	case c.Name != "":
		_, err := call.stdout.Write(files[0].Text)
		return err
	}
	table := tabwriter.NewWriter(call.stdout, 0, 0, 2, ' ', 0)
	for _, file := range files {
		fmt.Fprintf(table, "%s\t%s\n", file.Name, file.About)
	}
	return table.Flush()
}

func writeRulesJSON(w io.Writer, files []*rules.File) error {
	type listing struct {
		Name  string `json:"name"`
		About string `json:"about"`
		Text  string `json:"text"`
	}
	document := struct {
		result.Result
		Rules []listing `json:"rules"`
	}{Result: result.Result{Format: result.Format, Kind: "rules", Version: version}}
	for _, file := range files {
		document.Inputs = append(document.Inputs, result.Input{Name: file.Name, SHA256: file.SHA256})
		document.Rules = append(document.Rules, listing{file.Name, file.About, string(file.Text)})
	}
	return json.NewEncoder(w).Encode(document)
}
