// Package prometeu holds the files that the command carries inside itself. It is here, at the root,
// because go:embed can't reach upward.
package prometeu
