package main

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

// table is printed as Markdown that also reads well in a terminal.
type table struct{ rows [][]string }

func newTable(headings ...string) *table { return &table{rows: [][]string{headings}} }

// add appends a row, with a cell for each heading.
func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) print() {
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for column, cell := range row {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	fmt.Println()
	for index, row := range t.rows {
		var line, rule strings.Builder
		for column, cell := range row {
			fmt.Fprintf(&line, "| %-*s ", widths[column], cell)
			rule.WriteString("|" + strings.Repeat("-", widths[column]+2))
		}
		fmt.Println(line.String() + "|")
		if index == 0 {
			fmt.Println(rule.String() + "|")
		}
	}
}

// duration gives a time to about three figures, in a unit that suits it.
func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return figures(d.Seconds()) + " s"
	case d >= time.Millisecond:
		return figures(d.Seconds()*1e3) + " ms"
	case d >= time.Microsecond:
		return figures(d.Seconds()*1e6) + " us"
	}
	return fmt.Sprintf("%d ns", d.Nanoseconds())
}

// times gives a ratio, as in "2.35x".
func times(ratio float64) string { return figures(ratio) + "x" }

func figures(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

// verdict gives a target, and whether it was met.
func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": MISSED"
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
