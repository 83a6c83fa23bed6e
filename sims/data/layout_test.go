package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/polya/rules"
	"example.com/polya/rules/ruletest"
)

// A file is its lines joined by slashes, and a rule that is polya unless named.
type file struct {
	why, rule, lines string
	Options
	want string
}

func (f file) read(t *testing.T) (reading, error) {
	f.Draws = cmp.Or(f.Draws, -1)
	return readAll(t, ruletest.Load(t, cmp.Or(f.rule, "polya"), ""), f.Options, strings.ReplaceAll(f.lines, "/", "\n")+"\n")
}

// numbered is so many lines of a row number and a draw.
func numbered(rows int) (lines string) {
	for i := range rows {
		lines += "/" + strconv.Itoa(i) + ",R"
	}
	return lines
}

const digits = "1=red,0=black"

func TestLayouts(t *testing.T) {
	halting := ruletest.Load(t, "ok-corral", "")
	for _, f := range []file{
		{"numbers in every spelling", "", "x/1e+05/−2/+3.0/50%/.5", Options{}, "values 100000 -2 3 0.5 0.5"},
		{"a header that is a draw's initial", "", "r/3/4", Options{}, "values 3 4"},
		{"a pandas Series", "", ",0/0,3/1,3/2,7", Options{}, "values 3 3 7"},
		{"R's write.table", "", `"x"/"1" 3/"2" 4`, Options{}, "values 3 4"},
		{"R's row names, read back and saved again", "", `"","X","x"/"1",1,3/"2",2,4`, Options{}, "values 3 4"},
		{"a lone column with decimal commas", "", "share/0,25/0,083/0,5", Options{}, "values 0.25 0.083 0.5"},
		{"or said to be one", "", "share/0,25/0,5", Options{Layout: asValues}, "values 0.25 0.5"},
		{"decimal commas in quotes", "", `run,share/1,"0,25"/2,"0,5"`, Options{}, "values 0.25 0.5"},
		{"a printed list", "", "[3, 4, 10]", Options{Layout: asValues}, "values 3 4 10"},
		{"or tuple", "", "(3, 4)", Options{Layout: asValues}, "values 3 4"},
		{"a lone column is no index unless it counts up", "", "run/7/3", Options{}, "values 7 3"},
		{"a column's number is no heading", "", "1 2 9/2 4 9", Options{Column: "2"}, "values 2 4"},
		{"row numbers last", "", "x,/3,1/3,2", Options{}, "values 3 3"},
		{"a column by number", "", "1 3 9/2 4 9", Options{Column: "2"}, "values 3 4"},
		{"a first 0 that no other run has, said to be a run", "", "0/3/4", Options{Header: new(false)}, "values 0 3 4"},
		{"or a header, under a title", "", "My runs/0,1/3,7/4,6", Options{Header: new(true)}, "counts [3 7] [4 6]"},
		{"under NumPy's header it is a run", "", "# reds/0/3/4", Options{}, "values 0 3 4"},
		{"and where it begins a histogram's range", "", "0,1/1,24/2,9", Options{}, "histogram 0*1 1*24 2*9"},
		{"a first 0 that is an ordinary run stays", "", "0/3/0", Options{}, "values 0 3 0"},
		{"unless it is said to be the header, and then later ones stay", "", "0/3/0", Options{Header: new(true)}, "values 3 0"},
		{"a header that is found anyway costs no run", "", "x/0/3", Options{Header: new(true)}, "values 0 3"},
		{"samples are row numbers, not a histogram's values", "", "sample,count/1,3/2,4", Options{Draws: 9}, "values 3 4"},
		{"strata", "", "site,reds/a,3/b,4/A,5", Options{By: "SITE"}, "values 3@a 4@b 5@a"},

		{"a bare histogram, with an empty class", "", "0 3/1 0/2 5", Options{Draws: 2}, "histogram 0*3 2*5"},
		{"the frequencies first", "", "count,reds/3,1/3,0", Options{}, "histogram 1*3 0*3"},
		{"as uniq -c writes it", "", "  9 0/  3 1/  5 2", Options{Layout: asHistogram, Column: "2"}, "histogram 0*9 1*3 2*5"},
		{"a count can only be in thousands", "", "boys;families/0;3/1;1.343/2;2.000/3;1 033", Options{}, "histogram 0*3 1*1343 2*2000 3*1033"},
		{"unless all have decimals", "", "k n/0.000 3.000/1.000 27.000", Options{}, "histogram 0*3 1*27"},
		{"naming its values leaves it a histogram", "", "boys,families/0,3/1,24", Options{Column: "boys"}, "histogram 0*3 1*24"},
		{"with proportions beside", "", "k,count,p/1,3,.75/0,1,.25", Options{Column: "k"}, "histogram 1*3 0*1"},

		{"ragged initials in any case", "", "RRB/b/rB", Options{}, "sequences [0 0 1] [1] [0 1]"},
		{"printed lists of names", "", "['red', 'black']/['black', 'black', 'red']", Options{}, "sequences [0 1] [1 1 0]"},
		{"as JSON writes them", "", `["red", "black"]/["black", "red"]`, Options{}, "sequences [0 1] [1 0]"},
		{"a list in a cell", "", `run,path/1,"red, black"/2,R B B`, Options{}, "sequences [0 1] [0 1 1]"},
		{"padded with NA", "", "V1,V2,V3/R,B,NA/R,,/B,B,B", Options{}, "sequences [0 1] [0] [1 1 1]"},
		{"or where the urn may halt before the horizon", "ok-corral", "a,b,a/a,NA,NA", Options{Draws: 3, Labels: "a=" + halting.Names[0] + ",b=" + halting.Names[1]}, "sequences [0 1 0] [0]"},
		{"labels that differ only by a zero", "", "01,1/1,1", Options{Labels: "01=red,1=black"}, "sequences [0 1] [1 1]"},
		{"a label is a number only with a decimal mark", "", "01/001", Options{Labels: digits}, "sequences [1 0] [1 1 0]"},
		{"a label outranks the initials that spell it", "", "RBRBR/RBRB", Options{Labels: "RBRBR=black", Layout: asSequences}, "sequences [1] [0 1 0 1]"},
		{"digits with labels", "", "0110/1111", Options{Labels: digits}, "sequences [1 0 0 1] [0 0 0 0]"},
		{"NumPy's floats with labels", "", "1.000e+00 0.000e+00/0.000e+00 0.000e+00", Options{Labels: digits}, "sequences [0 1] [1 1]"},
		{"a pandas array", "", ",0,1/0,1,1/1,0,1", Options{Labels: digits}, "sequences [0 0] [1 0]"},
		{"and without its index", "", "0,1,2/1,1,0", Options{Labels: digits}, "sequences [0 0 1]"},
		{"labels outrank initials", "", "rb/br", Options{Labels: "R=black,B=red"}, "sequences [1 0] [0 1]"},
		{"runs of one draw", "", "R/B", Options{Draws: 1}, "sequences [0] [1]"},

		{"steps first, and out of order", "", "step,urn,colour/2,a,R/2,b,B/1,a,B/1,b,B", Options{}, "long [1 0] [1 1]"},
		{"an id that repeats is the run", "", "id,draw/1,1/1,0/2,0/2,0", Options{Labels: digits}, "long [0 1] [1 1]"},
		{"no header", "", "1 1 R/1 2 B/2 1 B", Options{Layout: asLong}, "long [0 1] [1]"},
		{"with the draws named, and written as digits", "", "1 1/1 0/2 0", Options{Layout: asLong, Column: "2", Labels: digits}, "long [0 1] [1]"},
		{"an allocation list", "efron", "patient,arm/101,A/102,B/103,B", Options{}, "long [0 1 1]"},
		{"many trials, as pandas melts them", "efron", "trial,patient,arm/0,0,A/1,0,B/2,0,B/0,1,B/1,1,B/2,1,A", Options{}, "long [0 1] [1 1] [1 0]"},
		{"or with their patients out of order", "efron", "patient,trial,arm/2,1,A/1,1,B/1,2,A/2,2,A", Options{}, "long [1 0] [0 0]"},
		{"or numbered from 101", "efron", "trial,patient,arm/1,101,A/1,102,B/2,101,B/2,102,B", Options{}, "long [0 1] [1 1]"},
		{"or numbered straight through", "efron", "trial,patient,arm/1,1,A/1,2,B/2,3,B/2,4,B", Options{}, "long [0 1] [1 1]"},
		{"each with a seed of its own", "efron", "trial,seed,arm/1,7,A/1,7,B/2,9,B", Options{}, "long [0 1] [1]"},
		{"patients numbered within their sites", "efron", "patient,site,arm/1,x,A/1,y,B/2,x,B", Options{By: "site"}, "long [0 1]@x [1]@y"},
		{"by site", "efron", "patient,site,arm/1,x,A/2,y,B/3,X,B", Options{By: "site"}, "long [0 1]@x [1]@y"},

		{"counts by name", "", "n_black,Reds/3,7/4,6", Options{}, "counts black red [3 7] [4 6]"},
		{"counts by their sum", "three-colour", "1 2 3/6 0 0/1 2 3", Options{}, "counts [1 2 3] [6 0 0] [1 2 3]"},
		{"0,1 is no run where the others add up to 10", "", "0,1" + strings.Repeat("/3,7", 11), Options{}, "counts" + strings.Repeat(" [3 7]", 11)},
		{"counts picked out", "", "red,black,share/3,7,.3", Options{Column: "red,black"}, "counts red black [3 7]"},

		{"labels however numbered", "pitman-yor", "7 7 2/0 5 0", Options{Draws: 3}, "sequences [0 0 1] [0 1 0]"},
		{"or named", "pitman-yor", "V1,V2,V3/oak,elm,oak/t1,t1,t1", Options{}, "sequences [0 1 0] [0 0 0]"},
		{"in several words", "pitman-yor", "red oak,red oak/ash,ash/elm,ash", Options{}, "sequences [0 0] [0 0] [0 1]"},
		{"or spelt at length", "pitman-yor", "AAAAAAAAAAAAB/AB", Options{}, "sequences [0 0 0 0 0 0 0 0 0 0 0 0 1] [0 1]"},
		{"or one to a row", "pitman-yor", "A/B/A", Options{}, "long [0 1 0]"},
		{"or numbered with a prefix", "pitman-yor", "t1,t2,t1/t1,t1,t3", Options{}, "sequences [0 1 0] [0 0 1]"},
		{"or spelt", "pitman-yor", "AABA/XYZX", Options{}, "sequences [0 0 1 0] [0 1 2 0]"},
		{"a first row that counts up is still a run", "pitman-yor", "0,1,2/0,0,1/0,1,2", Options{Draws: 3}, "sequences [0 1 2] [0 0 1] [0 1 2]"},
		{"any word may head labels beside row numbers", "pitman-yor", `"","x"/"1","AAB"/"2","ABA"`, Options{}, "sequences [0 0 1] [0 1 0]"},
		{"or beside runs", "pitman-yor", "run,seat/1,oak/1,elm/2,oak/2,oak", Options{}, "long [0 1] [0 0]"},
		{"a long list is no title", "pitman-yor", `"[4, 3, 2, 1, 1]"/[11]/[11]/"[4, 3, 2, 1, 1]"`, Options{Draws: 11}, "counts [4 3 2 1 1] [11] [11] [4 3 2 1 1]"},
		{"but a word above lists is", "pitman-yor", `sizes/"[3, 1]"/"[2, 2]"`, Options{Draws: 4}, "counts [3 1] [2 2]"},
		{"a column of remarks holds no labels", "pitman-yor", "V1,V2,remark/1,1,fine/1,2,odd", Options{Draws: 2}, "sequences [0 0] [0 1]"},
		{"nor beside lists", "pitman-yor", `sizes,remark/"[3, 1]",fine/[4],odd`, Options{Draws: 4}, "counts [3 1] [4]"},
		{"labels in long form", "pitman-yor", "run,customer,table/1,1,x/1,2,y/2,1,y/2,2,y", Options{}, "long [0 1] [0 0]"},
		{"ragged sizes", "pitman-yor", "3,1/4/1,1,2", Options{}, "counts [3 1] [4] [1 1 2]"},
		{"sizes padded with zeros", "pitman-yor", "3 1 0/4 0 0", Options{Draws: 4}, "counts [3 1] [4]"},
		{"sizes as lists in a cell", "pitman-yor", `,0/0,"[3, 1]"/1,[4]/2,"[1, 1, 2]"`, Options{Draws: 4}, "counts [3 1] [4] [1 1 2]"},
		{"before the strata", "pitman-yor", "sizes,site/3 1,x/12,y", Options{Column: "sizes", By: "site", Layout: asCounts}, "counts [3 1]@x [12]@y"},
		{"where the first run has one colour", "pitman-yor", `0/"4"/"3 1"/"2 2"`, Options{Draws: 4}, "counts [4] [3 1] [2 2]"},
		{"labels as lists in a cell", "pitman-yor", `,0/0,"[5, 5, 12]"/1,"[0, 1, 2]"`, Options{Draws: 3}, "sequences [0 0 1] [0 1 2]"},
		{"spelt in digits", "pitman-yor", "0010/0123", Options{Layout: asSequences}, "sequences [0 0 1 0] [0 1 2 3]"},
		{"sizes under pandas' header", "pitman-yor", "0,1,2" + strings.Repeat("/3,1,", 11), Options{Draws: 4}, "counts" + strings.Repeat(" [3 1]", 11)},
		{"degrees", "attachment", "3 1 1 1/2 2 1 1", Options{Draws: 2}, "counts [3 1 1 1] [2 2 1 1]"},
		{"targets, where undrawn nodes are alike", "attachment", "9 4 9/2 2 2", Options{Draws: 3}, "sequences [0 1 0] [0 0 0]"},
		{"a partition's measure", "pitman-yor", "colours/3/1", Options{}, "values 3 1"},
		{"and its histogram", "pitman-yor", "1 30/2 50/3 10", Options{Draws: 3}, "histogram 1*30 2*50 3*10"},
	} {
		got, err := f.read(t)
		if got.Layout != asCounts {
			got.Columns = nil
		}
		if read := strings.Join(append(append([]string{got.Layout}, got.Columns...), got.runs...), " "); err != nil || read != f.want {
			t.Errorf("%s: got %s (%v), want %s", f.why, read, err, f.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, f := range []file{
		{"nothing", "", "", Options{}, "no data"},
		{"a header alone", "", "run,V1", Options{}, "row 1|no data"},
		{"in other words", "", "boys,families", Options{}, "row 1|no data"},
		{"or in the draws' own names", "", "Red,Black", Options{}, "row 1|no data|--layout sequences"},
		{"not text", "", "\x93NUMPY\x00", Options{}, "save it as CSV"},
		{"a broken workbook", "", "PK\x03\x04", Options{}, "workbook"},
		{"an open quote", "", `x/3/"4/5`, Options{}, "row 3|never closed"},
		{"no such layout", "", "3", Options{Layout: "wide"}, "--layout is one of"},
		{"no such column", "", "reds/3", Options{Column: "red"}, `only column "reds"`},
		{"no such draw", "", "3", Options{Labels: "1=rouge"}, "--labels|red, black"},
		{"one label for two draws", "", "3", Options{Labels: "1=red,1=black"}, "two draws"},

		{"R's missing value", "", "x/3/NA/4", Options{}, "row 3|missing"},
		{"which is no header", "", "NA/3/4", Options{}, "row 1|missing"},
		{"pandas's", "", `x/3/""/4`, Options{}, "row 3|missing"},
		{"in the first row too", "", `""/3/4`, Options{}, "row 1|missing"},
		{"a spreadsheet's, which is no comment", "", "x/3/#NUM!/4", Options{}, "row 3|missing"},
		{"an empty cell", "", "run,x/1,3/2,/3,4", Options{}, "row 3|missing"},
		{"a whole column, which leaves only row numbers", "", "run,reds/1,/2,/3,", Options{}, "row 2|missing"},
		{"or numbers that can only be those", "", "1/2/3/4/5/6/7/8/9/10", Options{}, "row numbers|--layout values"},
		{"row numbers alone", "", "urn/1/2/3", Options{}, "no column"},
		{"infinity", "", "3/1e999/4", Options{}, "row 2|not a finite number"},
		{"in the first row, where it is no header", "", "Inf/3/4", Options{}, "row 1|not a finite number"},
		{"nor is a remark under a measure's name", "", "Share/about 0.25/0.5/0.75/0.5", Options{}, `row 2|"about 0.25"`},
		{"a negative number of runs", "", "k,count/0,3/1,-4", Options{}, "row 3|not a count"},
		{"more runs than can be counted", "", "k,count/0,9e15/1,9e15", Options{}, "row 3|2^53"},
		{"no runs at all", "", "k,count/0,0/1,0", Options{}, "no runs"},
		{"a missing stratum", "", "site,x/a,3/NA,4", Options{By: "site"}, "row 3|stratum"},
		{"a missing run", "", "run,colour/1,R/1,B/,R", Options{}, `row 4|"run"|missing`},
		{"a slip in the first row is no header", "", "3x/4/5", Options{}, `row 1|"3x"`},
		{"nor is this", "", "RRXB/RRBB/RBBB", Options{}, `row 1|"X"|--labels`},
		{"nor this", "", "red,blak,blak/red,red,red/red,black,red", Options{}, `row 1|"blak"`},
		{"a total", "", "k,count/0,3/1,4/2,1/Total,8", Options{}, `row 5|"Total"`},
		{"a cell too many", "", "run,x/1,3/2,4,5/3,4/4,4", Options{}, "row 3|3 cells"},
		{"thousands or a decimal", "", "run;x/1;3/2;1,343", Options{}, "row 3|thousands or a decimal"},
		{"one group is no thousands", "", "3/4_/5", Options{}, "row 2|not a finite number"},
		{"proportions for counts", "", "k,count/0,.25/1,.75", Options{}, "row 2|not a count"},

		{"two measures", "", "reds;share/3;0,3/4;0,4", Options{}, "row 2|--column reds|--column share"},
		{"whose headings a shell would split", "", "red balls,share/3,0.3/4,0.4", Options{}, "--column 1,|--column share"},
		{"or are the same", "", "x,x/3,4", Options{Column: "x"}, "2 columns are headed"},
		{"too few counts", "three-colour", "1 2/3 0", Options{Layout: asCounts}, "one column for each"},
		{"too many for a histogram", "", "1 2 3/3 0 1", Options{Layout: asHistogram}, "a histogram has"},
		{"or for a long form", "", "1 1 1 R/1 1 2 B", Options{Layout: asLong}, "the run, optionally the step"},
		{"several sequences in a row", "", "RRB,RBB/BBB,RRR", Options{}, "each cell may be a run"},
		{"a first row of two that has a strange digit", "", "1 2/0 1/1 1", Options{Labels: digits}, `row 1|"2"`},
		{"unheaded row numbers", "", "1 2/2 0/3 2/4 1", Options{Draws: 2}, "--layout values --column 2|--layout histogram"},
		{"an index that may be the values", "", ",count/2,27/0,16", Options{}, "--layout histogram"},
		{"even in order, with a row for each count", "", ",0/0,1/1,2/2,1", Options{Draws: 2}, "--layout histogram"},
		{"or with more runs than there are draws", "", `"","x"/"1",27/"2",16`, Options{Draws: 9}, "--layout histogram"},
		{"frequencies with no values", "", "27/16/17", Options{Draws: 2}, "values 0 to 2|--layout values"},
		{"more values than a count can have", "", "lot,x/100,2/101,0/105,2/106,1", Options{Draws: 2}, "--layout values --column x"},
		{"a first row that may be a header, and spoils the reading", "", "0,1,2/1,1,R/1,2,B", Options{Layout: asLong}, "row 1|--header"},
		{"a list of lists is not one run", "", `[["red", "red"], ["black", "red"]]`, Options{}, "row 1|one run a row"},
		{"NumPy's print of a long array", "", "[3 4 ... 0 7]", Options{}, "row 1|left out"},
		{"R's print", "", "[1] 3/[1] 4", Options{}, "--column 2"},
		{"a decimal comma or two columns", "", "share/0,25/0,5", Options{}, "--layout values"},
		{"counts first", "", "9 0/3 1/5 2", Options{}, "--column 2"},
		{"digits in columns", "", "1 0 1/0 0 1", Options{}, "--labels 1=red,0=black"},
		{"digits in a row", "", "0110/1111", Options{}, "--labels 1=red,0=black"},
		{"digits in long form", "", "run,colour/1,1/1,0/2,1", Options{}, "--labels"},
		{"a digit with no label", "", "1 0 1/0 2 1/1 1 1", Options{Labels: digits}, `row 2|"2"`},
		{"other names", "", "HTH/TTH", Options{}, "row 1|--labels"},
		{"a draw missing in the middle", "", "R,B,R/R,,B", Options{}, "row 2|missing"},
		{"or at the end", "", "R,B,R/R,B,NA", Options{Draws: 3}, "row 2|missing|leave out --draws"},
		{"one run a column", "", "R,B,R/R,B,B", Options{Draws: 2}, "transpose"},
		{"sequences with counts", "", "path,count/RRB,3/RBB,9", Options{}, "--column path"},
		{"strata named like draws", "efron", "site,arm/A,B/B,B", Options{}, "--column arm"},

		{"subjects may have trials, or trials subjects", "", "subject,trial,colour/1,1,R/1,2,B/2,1,R/2,2,R", Options{}, `row 3|"subject" repeats|"run"`},
		{"row numbers that come round again only past the sample", "", "trial,colour" + numbered(sampleRows+5) + "/0,B", Options{}, `row 1007|"trial" repeats`},
		{"counts beside a measure", "", "red,black,share/3,7,.3", Options{Layout: asCounts}, "--column red,black"},
		{"runs under a strange header", "", "lot,colour/1,R/1,B/2,R", Options{}, "--column colour|--by"},
		{"or under none", "", ",,0/0,0,R/0,1,B/1,0,R/1,1,R", Options{}, "columns 1, 2|--by"},
		{"a step left out", "", "run,step,colour/1,1,R/1,2,R/2,1,B/2,3,B", Options{}, "row 4|lacks step 2"},
		{"a step twice", "", "run,step,colour/1,1,R/1,1,B", Options{}, "row 2|step 1 twice|--by"},
		{"a run that comes back late", "", "run,colour/1,R" + strings.Repeat("/2,B", 2*sampleRows) + "/1,R", Options{}, "row 2003|sort"},

		{"labels for a partition", "pitman-yor", "1 1", Options{Labels: digits}, "leave it out"},
		{"labels or sizes", "pitman-yor", "1 1 1", Options{Draws: 3}, "--layout sequences|--layout counts"},
		{"labels as digits, or numbers", "pitman-yor", "0010/0123", Options{}, "--layout sequences|--layout values"},
		{"a word among labels that are numbers", "pitman-yor", "1 1 2/1 2 1/1 1 1/done", Options{Draws: 3}, `row 4|"done"`},
		{"a header alone is no labels", "pitman-yor", "run,sizes", Options{}, "row 1|no data"},
		{"a missing label", "pitman-yor", "1 NA 1/1 2 1", Options{Draws: 3}, "row 1|missing"},
	} {
		got, err := f.read(t)
		for want := range strings.SplitSeq(f.want, "|") {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %s %v and %v, want an error with %q", f.why, got.Layout, got.runs, err, want)
			}
		}
	}
}

func TestAMeasureIsSpeltAsTheRuleSpellsIt(t *testing.T) {
	for lines, want := range map[string]string{
		"SHARE/0.5": "share", "Share,count/0.5,3": "share",
		"Black/3": "black", "n_black/3": "black", "Reds,count/3,2": "red", "x/3": "x",
	} {
		if got, err := (file{lines: lines}).read(t); err != nil || !slices.Equal(got.Columns, []string{want}) {
			t.Errorf("%s: got %q (%v), want %s", lines, got.Columns, err, want)
		}
	}
}

func TestLetterCaseSettlesASharedInitial(t *testing.T) {
	names, _ := newNames(&rules.Rule{Names: []string{"Red", "rose", "blue", "black"}}, "")
	for text, want := range map[string]int32{"R": 0, "r": 1, "RED": 0, "b": unknown, "B": unknown, "Black": 3} {
		if got := names.one(text); got != want {
			t.Errorf("%s is draw %d, not %d", text, got, want)
		}
	}
}

func TestADoubtfulFirstRowIsARunAndIsMentioned(t *testing.T) {
	for _, f := range []file{
		{"a 0 that comes again", "", "0/3/0", Options{}, "harmless"},
		{"a 0 that no other run has", "", "0/48/53", Options{}, "doubtful"},
		{"a draw, however ordinary", "", "0/1/0/1", Options{Labels: digits}, "doubtful"},
		{"labels that count up, if no other run's do", "pitman-yor", "0,1,2/0,0,1/0,1,0/0,1,1/0,0,0", Options{Draws: 3}, "doubtful"},
		{"draws need not share a total", "", "0,1" + strings.Repeat("/1,1", 11), Options{Labels: digits}, "doubtful"},
		{"nor need the counts of an urn that halts", "ok-corral", "0,1" + strings.Repeat("/3,2", 11), Options{Layout: asCounts}, "doubtful"},
		{"pandas counts from 0", "", "1/3/4", Options{}, "sure"},
		{"there is a header already", "", "x/0/3", Options{}, "sure"},
	} {
		got, err := f.read(t)
		mentioned := strings.Contains(strings.Join(got.Details, ";"), "--header")
		if doubted := f.want != "sure"; err != nil || mentioned != doubted || (got.Doubt != nil) != doubted || got.Harmless != (f.want == "harmless") || doubted && got.rows[0] != 1 {
			t.Errorf("%s: read as %+v, %v", f.why, got, err)
		}
	}
}

func TestListsPastTheSampleAreSpreadToo(t *testing.T) {
	got, err := file{rule: "pitman-yor", lines: ",0" + strings.Repeat(`/7,"[3, 1]"/8,[4]`, sampleRows) + `/9,"[1, 1, 2]"`, Options: Options{Layout: asCounts}}.read(t)
	if err != nil || got.Runs != 2*sampleRows+1 || got.runs[2*sampleRows] != "[1 1 2]" {
		t.Errorf("got %d runs, %v", got.Runs, err)
	}
}

func TestWhatTheSampleShowsHoldsPastIt(t *testing.T) {
	const runs = 2 * sampleRows
	var byStep strings.Builder
	for i := range 2 * runs {
		fmt.Fprintf(&byStep, "/%d,%d,%c", i%runs, i/runs, "RB"[i/runs])
	}
	for _, f := range []file{
		{why: "decimal commas", lines: "share" + strings.Repeat("/0,05", runs), want: "0.05"},
		{why: "runs sorted by step, of which none comes back in the sample", lines: "run,step,colour" + byStep.String(), want: "[0 1]"},
	} {
		if got, err := f.read(t); err != nil || !slices.Equal(got.runs, slices.Repeat([]string{f.want}, runs)) {
			t.Errorf("%s: got %d runs (%v), want %d of %s", f.why, len(got.runs), err, runs, f.want)
		}
	}
}

func TestNumbersAreDrawsOnlyWithLabels(t *testing.T) {
	rule := ruletest.Parse(t, "start = { a = 1 }\n[[draw]]\nname = '1st'\nweight = 'a'\n[[draw]]\nname = '2nd'\nweight = 'a'")
	if got, err := readAll(t, rule, Options{Draws: 20}, "12\n1\n2\n"); err != nil || got.Layout != asValues {
		t.Errorf("counts that spell the initials were read as %s, %v", got.Layout, err)
	}
}

func TestColoursThatAreNotAlikeKeepTheirNumbers(t *testing.T) {
	rule := ruletest.Parse(t, "[colours]\nstart = [5, 1]\nnew = 1")
	for labels, want := range map[string]string{
		"2 3 1": "[1 2 0]",
		"1 2 0": "[1 2 0]", // from 0, since there is one
		"3 4 5": "[2 3 4]", // each new colour makes way for the next
		"2 4 1": "draw 2 has a label out of turn",
	} {
		if got, err := readAll(t, rule, Options{Draws: 3, Layout: asSequences}, labels); !strings.Contains(fmt.Sprint(got.runs, err), want) {
			t.Errorf("%s: got %v (%v), want %s", labels, got.runs, err, want)
		}
	}
}
