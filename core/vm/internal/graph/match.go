package graph

import (
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A source is where one of the running program's slots takes its value from.
type source struct {
	// index is that of the graph's slot, or -1 for a new one.
	index int
	// renumber is set for an enum or an asset whose numbers have changed.
	renumber func(int64) int64
}

// match pairs slots that have the same name and type, in order. The owner is for messages.
func (b *builder) match(owner string, old, wanted []slot) []source {
	places, names := map[slot][]int{}, map[string]bool{}
	for index, each := range old {
		places[each], names[each.Name] = append(places[each], index), true
	}
	sources := make([]source, len(wanted))
	for index, each := range wanted {
		if found := places[each]; len(found) > 0 {
			sources[index], places[each] = source{found[0], b.renumbering(each.Of)}, found[1:]
			continue
		}
		if sources[index].index = -1; names[each.Name] {
			names[each.Name] = false
			b.notes = append(b.notes, fmt.Sprintf("`%s%s` has a new type, so it starts afresh", owner, each.Name))
		}
	}
	return sources
}

// sourcesFor matches a graph's type with the running program's, once.
func (b *builder) sourcesFor(old *shape, t pbx.Type) []source {
	key := pairing{old, t}
	sources, isKnown := b.pairings[key]
	if !isKnown {
		wanted := &b.Program.header.Types[t.Index()]
		if old.Name != wanted.Name || old.IsArray != wanted.IsArray || old.Code != wanted.Code {
			refuse("a `%s` is where this program has a `%s`", old.Name, wanted.Name)
		}
		sources = b.match(wanted.Name+".", old.Slots, wanted.Slots)
		b.pairings[key] = sources
	}
	return sources
}

type pairing struct {
	old *shape
	t   pbx.Type
}

// renumbering gives nil if the numbers of an enum's cases, or of the assets, are as they were.
func (b *builder) renumbering(of string) func(int64) int64 {
	old, wanted := b.old.Enums[of], b.schema.Enums[of]
	if of == pbx.AssetLabel {
		old, wanted = b.oldAssets, b.assets
	}
	if len(old) <= len(wanted) && slices.Equal(old, wanted[:len(old)]) {
		return nil
	}
	if known := b.renumberings[of]; known != nil {
		return known
	}
	numbers, isKey := map[string]int64{}, slices.Contains(b.schema.Keys, of)
	for number, name := range slices.Backward(wanted) {
		numbers[name] = int64(number)
	}
	b.renumberings[of] = func(number int64) int64 {
		if number < 0 || number >= int64(len(old)) {
			return number
		}
		renumbered, stays := numbers[old[number]]
		switch {
		case !stays && of != pbx.AssetLabel:
			refuse("`%s.%s` is gone, and the game holds one", of, old[number])
		case isKey && renumbered != number:
			refuse("the numbers of `%s` have changed, and it is the key of a map", of)
		}
		return renumbered
	}
	return b.renumberings[of]
}

// implFor gives the index of the running program's impl, or -1 if it has none of that name.
func (b *builder) implFor(number uint64) int {
	require(number <= uint64(len(b.old.Impls)))
	if b.old.isSameProgram {
		return int(number - 1)
	}
	if b.impls == nil {
		b.impls = map[string]int{}
		for index, name := range b.schema.Impls {
			b.impls[name] = index + 1
		}
	}
	return b.impls[b.old.Impls[number-1]] - 1
}

// isStale reports whether a bound value is a waiting call whose code has changed, or that waits for one such.
func (b *builder) isStale(call value) bool {
	// A chain of calls that goes round is longer than there are objects.
	for steps := 0; !b.old.isSameProgram && call.impl != 0 && call.bits != 0; steps++ {
		require(steps <= len(b.old.starts))
		frame := b.old.open(call.bits)
		if frame.shape == nil || frame.shape.Code == "" || b.isFresh[call.bits] {
			break
		}
		impl := b.implFor(call.impl)
		if impl < 0 || b.Impls[impl].Context == pbx.Void || b.schema.Types[b.Impls[impl].Context.Index()].Code != frame.shape.Code {
			b.staleName = frame.shape.Name
			return true
		}
		b.isFresh[call.bits], call = true, value{}
		for _, each := range frame.values(frame.shape.Slots, nil) {
			if each.impl != 0 && each.bits != 0 && b.old.open(each.bits).isFrame() {
				call = each
			}
		}
	}
	return false
}

func (o opened) isFrame() bool { return o.shape != nil && o.shape.Code != "" }
