package prometeu_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	// sourcePath is a path in the repository, at the start of a code span or as the argument of a go command.
	sourcePath = regexp.MustCompile("(?:`| \\./|`\\./)((?:cmd|configs|core|docs|examples|internal|plugins|scripts|sdk)/[\\w./-]*)[` \n]")
)

func TestLinksInTheDocsResolve(t *testing.T) {
	checked := 0
	for _, page := range filesEndingIn(t, ".md") {
		if strings.HasPrefix(page, "internal/") {
			continue // its links are relative to the page or the project that is made of it
		}
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(readText(t, page), ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			checked++
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which isn't there", page, match[1])
			} else if anchor != "" && !slices.Contains(anchors(readText(t, target)), anchor) {
				t.Errorf("%s links to %s, and that page has no such heading", page, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("no link was found")
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestPathsInTheDocsExist(t *testing.T) {
	for _, page := range filesEndingIn(t, ".md") {
		if page == "CHANGELOG.md" {
			continue // it tells where things used to be
		}
		for _, match := range sourcePath.FindAllStringSubmatch(readText(t, page), -1) {
			if _, err := os.Stat(strings.TrimSuffix(match[1], "...")); err != nil {
				t.Errorf("%s names %s, which isn't there", page, match[1])
			}
		}
	}
}
