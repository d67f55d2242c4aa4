package diag

import (
	"iter"
	"strings"
)

// Crowded tells whether there are too many errors to search every name in scope for each one's hint.
func (l *List) Crowded() bool { return l.Quiet || l.errors > 50 }

// Nearest returns the candidate that name most likely misspells, or "". Case and underscores count for nothing,
// so fillRect finds fill_rect.
func (l *List) Nearest(name string, candidates iter.Seq[string]) string {
	const longest = 64
	if l.Crowded() || len(name) > longest {
		return ""
	}
	wanted := plain(name)
	best, bestDistance := "", len(wanted)/3+1
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > bestDistance+2 {
			continue
		}
		distance := editDistance(wanted, plain(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// editDistance counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			current[j] = min(substitution, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
