package vm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// series repeats a piece of text, with each number below count in place of #, and the next in place of ^.
func series(count int, piece string) string {
	var text strings.Builder
	for number := range count {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(number), "^", fmt.Sprint(number+1)).Replace(piece) + "\n")
	}
	return text.String()
}

// A largeShape is a program that grows in one way. It prints its size.
type largeShape struct {
	name    string
	size    int
	program func(size int) string
}

const largeDeclarations = `type $ints array (int) type $Box record (int) type $boxes array ($Box) global $sum int global $zero int `

func printingSum(locals, code string) string {
	return largeDeclarations + eachFrame(locals, code+" global.get $sum call_host $number")
}

func largeShapes() []largeShape {
	const count = " global.get $sum int 1 int.add global.set $sum "
	sumOfLocals := func(size int) string { return " int 0 " + series(size, "local.get ^ int.add") + "global.set $sum" }
	ints := func(size int) string { return strings.Repeat("int ", size) }
	countingInTurn := func(size, variables int, then string) string {
		var branches strings.Builder
		for number := range size {
			fmt.Fprintf(&branches, "local.get 0 int %d int.eq if local.get %d int 1 int.add local.set %[2]d %s end ",
				number, 1+number%variables, then)
		}
		return printingSum(ints(variables+1), fmt.Sprintf("int 0 int %d int 1 for 0 %s end", size, &branches)+sumOfLocals(variables))
	}
	return []largeShape{
		{"statements", 2000, func(size int) string {
			return printingSum("$ints", fmt.Sprintf("int %d int 1 array.filled $ints local.set 0", size)+
				series(size, " global.get $sum local.get 0 int # global.get $zero int.add array.get $ints int.add global.set $sum"))
		}},
		{"switch", 1000, func(size int) string {
			return printingSum(ints(size+1), fmt.Sprintf("int 0 int %d int 1 for 0 block ", size)+
				series(size, "local.get 0 int # int.eq if global.get $sum local.set ^ local.get ^ int 1 int.add global.set $sum br 1 end")+"end end")
		}},
		{"loops", 1000, func(size int) string {
			return printingSum("int", series(size, "int -1 global.get $zero int 1 for 0"+count+"end"))
		}},
		{"nested loops", 200, func(size int) string {
			return printingSum(ints(size), series(size, "int -1 global.get $zero int 1 for #"+count)+series(size, "end"))
		}},
		{"values in nested loops", 20, func(size int) string {
			tests := series(100, "global.get $zero int ^ int.eq br_if 0")
			return printingSum(ints(size), series(size, "int -1 global.get $zero int 1 for #"+count+tests)+series(size, "end"))
		}},
		{"nested ifs", 200, func(size int) string {
			return printingSum("", series(size, "global.get $sum int # int.eq if"+count)+series(size, "end"))
		}},
		{"literal", 3000, func(size int) string {
			return printingSum("$boxes int", series(size, "int 1 record.new $Box")+fmt.Sprintf(`array.new $boxes %d dup local.set 0
				for_index 1 $boxes local.get 0 local.get 1 array.get $boxes record.get $Box 0 global.get $sum int.add global.set $sum end`, size))
		}},
		{"live locals", 1000, func(size int) string {
			return printingSum(ints(size), series(size, "global.get $sum int # int.eq if"+count+"int 1 local.set # end")+
				"int 0 "+series(size, "local.get # int.add")+"global.set $sum")
		}},
		{"loop variables", 300, func(size int) string {
			return printingSum(ints(size+1), fmt.Sprintf("int 0 int %d int 1 for 0 ", size)+
				series(size, "local.get 0 int # int.eq if local.get ^ int 1 int.add local.set ^ end")+"end int 0 "+series(size, "local.get ^ int.add")+"global.set $sum")
		}},
		{"continues", 2000, func(size int) string {
			return printingSum(ints(size+1), fmt.Sprintf("int 0 int %d int 1 for 0 ", size)+
				series(size, "local.get 0 int # int.eq if local.get ^ int 1 int.add local.set ^ br 1 end")+"end"+sumOfLocals(size))
		}},
		{"few variables", 4000, func(size int) string { return countingInTurn(size, 200, "") }},
		{"few variables and continues", 4000, func(size int) string { return countingInTurn(size, 50, "br 1") }},
		{"breaks", 2000, func(size int) string {
			return printingSum(ints(size+1),
				"block "+series(size, "global.get $sum int ^ int.eq br_if 0 int 1 local.set ^")+"end"+sumOfLocals(size))
		}},
		{"nested variables", 200, func(size int) string {
			return printingSum(ints(size+1),
				series(size, "loop global.get $zero int 1 int.add local.set ^")+series(size, "end")+sumOfLocals(size))
		}},
		{"live objects", 1000, func(size int) string {
			return printingSum(strings.Repeat("$Box ", size), series(size, "global.get $zero int 1 int.add record.new $Box local.set #")+
				series(size, "global.get $sum local.get # record.get $Box 0 int.add global.set $sum"))
		}},
		{"reused values", 2000, func(size int) string {
			return printingSum("", series(size, "global.get $zero int ^ int.add int 0 int.eq if FRAME_RET end")+
				series(size, "global.get $zero int ^ int.add global.get $sum int.gt if"+count+"end"))
		}},
		{"waiting values", 3000, func(size int) string {
			return printingSum("", "int 0 "+series(size, "global.get $sum int # int.eq bool.to_int"+count)+
				series(size, "global.get $sum int # int.eq if int 0 global.set $zero end int.add")+"global.set $sum")
		}},
		{"call chain", 900, func(size int) string {
			return printingSum("", "call $f0") + series(size, "func $f# () -> () hidden {"+count+"call $f^ }") + fmt.Sprintf("func $f%d () -> () { }", size)
		}},
		{"impls", 500, func(size int) string {
			return "type $Hook interface () -> () global $hook $Hook " +
				printingSum("", series(size, "bind $i# global.set $hook call $fire")) +
				"func $fire () -> () { int -1 global.get $zero int.lt if global.get $hook call_method $Hook 0 end }" +
				series(size, "impl $i# $Hook void ($f#) func $f# () -> () {"+count+"}")
		}},
		{"globals", 3000, func(size int) string {
			return series(size, "global $g# $Box") + printingSum("", series(size, "int 1 record.new $Box global.set $g#")+
				series(size, "global.get $g# record.get $Box 0 global.get $sum int.add global.set $sum"))
		}},
	}
}

func TestLargePrograms(t *testing.T) {
	for _, shape := range largeShapes() {
		t.Run(shape.name, func(t *testing.T) {
			if got := playText(t, shape.program(shape.size)); !slices.Equal(got.output, []string{fmt.Sprintf("number(%d)", shape.size)}) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAProgramThatWouldExplodeIsRefused(t *testing.T) {
	wide := "(" + strings.Repeat("int ", pbx.MaxSlots) + ")"
	calls := strings.Repeat("int 1 ", pbx.MaxSlots) + strings.Repeat("call $wide ", 20_000) + strings.Repeat("drop ", pbx.MaxSlots)
	body := series(pbx.MaxSlots, "local.get # global.get $sum int.add")
	got := playText(t, printingSum("", calls)+"func $wide "+wide+" -> "+wide+" {"+body+"}")
	if got.code != fault.BadBytecode || !strings.Contains(got.message, "limit") {
		t.Errorf("got %s: %s", got.code, got.message)
	}
}

// BenchmarkLoad shows whether ten times a program takes much more than ten times as long.
func BenchmarkLoad(b *testing.B) {
	for _, shape := range largeShapes() {
		for _, size := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				encoded := pbx.Encode(assemble(b, probeImports+shape.program(size)))
				for b.Loop() {
					machine, err := Load(encoded, new(probe).config())
					if err != nil {
						b.Fatal(err)
					}
					machine.Close()
				}
			})
		}
	}
}
