package graph

import "runtime"

// Copy is the built-in copy, in pieces. Go can't interrupt one long copy, and its collector
// keeps a processor busy as it waits for that, which on two cores makes the game's frame late.
func Copy[T any](to, from []T) (count int) {
	const piece = 64 << 10
	for len(from)-count > piece && len(to)-count > piece {
		count += copy(to[count:count+piece], from[count:])
		runtime.Gosched()
	}
	return count + copy(to[count:], from[count:])
}

// grow is [slices.Grow], by way of Copy.
func grow[T any](list []T, more int) []T {
	if cap(list)-len(list) >= more {
		return list
	}
	grown := make([]T, len(list), len(list)+len(list)/2+more)
	Copy(grown, list)
	return grown
}
