package debugger

import (
	"cmp"
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/debug"
)

// A moment is just before a statement: the frame, and how many statements of it have begun, that one included.
type moment struct {
	frame int
	tick  int64
}

var never = moment{frame: math.MaxInt}

func (m moment) isBefore(other moment) bool {
	return cmp.Or(cmp.Compare(m.frame, other.frame), cmp.Compare(m.tick, other.tick)) < 0
}

// breakpoints has each flagged site's condition, or nil. It never changes once the game can see it.
type breakpoints map[int]*debug.Expression

// A goal says where to stop, beside the breakpoints: from one moment on, isMet is asked at every statement.
type goal struct {
	from  moment
	isMet func(*runner) bool
}

// A runner follows one machine: the live one, or the one that runs the past.
type runner struct {
	*game
	debug.View
	now     moment
	flagged *breakpoints
}

// arm flags the breakpoints, and gives the tick of the next probe. One comes often enough for a pause to be seen.
func (r *runner) arm(flags []byte, moments ...moment) (alarm int64) {
	const longest = 1 << 16
	if set := r.breakpoints.Load(); set != r.flagged {
		clear(flags)
		for site := range *set {
			flags[site] = 1
		}
		r.flagged = set
	}
	alarm = r.now.tick + longest
	for _, next := range moments {
		if next.isBefore(moment{r.now.frame, alarm}) {
			if alarm = r.now.tick + 1; r.now.isBefore(next) {
				alarm = next.tick
			}
		}
	}
	return alarm
}

// isAtBreakpoint also stops at a condition that can't be evaluated, and says why.
func (r *runner) isAtBreakpoint() bool {
	condition, isSet := (*r.breakpoints.Load())[r.SiteNumber()]
	if condition == nil {
		return isSet
	}
	holds, err := r.Holds(condition)
	if err != nil {
		r.editor.print("console", "the breakpoint's condition: "+err.Error()+"\n")
	}
	return holds || err != nil
}

// reasonToStop gives the protocol's word for why the game stops here, or "".
func (r *runner) reasonToStop() string {
	switch {
	case r.isAtBreakpoint():
		return "breakpoint"
	case !r.now.isBefore(r.goal.from) && r.goal.isMet(r):
		return "step"
	case r.pausing.Swap(false):
		return "pause"
	}
	return ""
}

// stepGoal is that of next, stepOut or stepBack from where a runner stands. Each keeps to its task, across that task's waits.
func (r *runner) stepGoal(command string) goal {
	calls, start := r.Calls(), r.now
	task, depth := r.Running(calls)
	if command == "stepIn" || len(calls) == 0 {
		return goal{start, func(*runner) bool { return true }}
	}
	return goal{start, func(r *runner) bool {
		here := r.Calls()
		switch hereTask, hereDepth := r.Running(here); {
		case command == "stepBack": // The past is run on another machine, so there a task is known by its name.
			if task == 0 {
				return hereTask == 0 && hereDepth <= depth
			} else if hereTask != 0 {
				return hereDepth <= depth && here[hereDepth-1].Name() == calls[depth-1].Name()
			}
			// Before the task began, the step ends in what started it.
			return !slices.ContainsFunc(r.Tasks(), func(t debug.Task) bool { return r.taskName(t) == calls[depth-1].Name() })
		case hereTask != task:
			return task != 0 && !slices.Contains(r.Tasks(), task)
		case command == "stepOut":
			return hereDepth < depth || task == 0 && r.now.frame > start.frame
		default:
			isLaterOnTheLine := here[0].File == calls[0].File && here[0].Line == calls[0].Line && here[0].Column > calls[0].Column
			return hereDepth < depth || hereDepth == depth && !isLaterOnTheLine
		}
	}}
}

// taskName is that of the function that a task was started with.
func (r *runner) taskName(task debug.Task) string {
	if calls := r.Waiting(task); len(calls) > 0 {
		return calls[len(calls)-1].Name()
	}
	return "task"
}
