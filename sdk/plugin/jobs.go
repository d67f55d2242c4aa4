package plugin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
)

// Jobs is the start-and-poll pattern, for a domain that waits on the network. One call starts a job and returns its number at
// once, and another asks how it stands, so the game never waits. Embed it: it is the domain's State and its Device.
//
// A job that a swap or a crash cuts short is run again by the next plugin, with the same key.
type Jobs struct {
	session *Session
	work    Work
	stop    context.CancelFunc
	running context.Context // nil unless the plugin is active

	// lock guards state, in which the jobs' goroutines leave their outcomes.
	lock  sync.Mutex
	state struct {
		Last int64          `json:"last"`
		Jobs map[int64]*job `json:"jobs"`
	}
}

// Work does one job, on a goroutine of its own, until the context ends. The key is the same each time that a job is
// run, and differs for every other job of any game: send it along, so that a server can tell a repeat.
type Work func(ctx context.Context, key string, request []byte) (result []byte, err error)

// A JobState is how a job stands. Its values are those of a contract's enum with these cases, in this order.
type JobState int64

// A job is Unknown if it was never started, or its outcome has been taken.
const (
	JobDone JobState = iota
	JobPending
	JobFailed
	JobUnknown
)

// MaxJobs is how many jobs can wait to be polled.
const MaxJobs = 64

type job struct {
	Request []byte `json:"request"`
	// The outcome is in no checkpoint, which must follow from the calls alone.
	state  JobState
	result []byte
}

// NewJobs returns Jobs with none started.
func NewJobs(session *Session, work Work) *Jobs {
	j := &Jobs{session: session, work: work}
	j.state.Jobs = map[int64]*job{}
	return j
}

// Start begins a job, and gives its number, or 0 if there are MaxJobs already.
func (j *Jobs) Start(request []byte) int64 {
	j.lock.Lock()
	defer j.lock.Unlock()
	if len(j.state.Jobs) >= MaxJobs {
		return 0
	}
	j.state.Last++
	j.state.Jobs[j.state.Last] = &job{Request: bytes.Clone(request)}
	j.run(j.state.Last)
	return j.state.Last
}

func (j *Jobs) run(number int64) {
	pending, ctx := j.state.Jobs[number], j.running
	if pending.state = JobPending; ctx == nil {
		return
	}
	go func() {
		result, err := j.work(ctx, fmt.Sprint(j.session.Console, "-", number), pending.Request)
		j.lock.Lock()
		defer j.lock.Unlock()
		if ctx.Err() != nil {
			return
		}
		if pending.state, pending.result = JobDone, result; err != nil {
			pending.state, pending.result = JobFailed, []byte(err.Error())
		}
	}()
}

// Poll tells how a job stands. One that is over gives its result, or the text of its error, once.
func (j *Jobs) Poll(number int64) (JobState, []byte) {
	j.lock.Lock()
	defer j.lock.Unlock()
	polled := j.state.Jobs[number]
	if polled == nil {
		return JobUnknown, nil
	}
	if polled.state != JobPending {
		delete(j.state.Jobs, number)
	}
	return polled.state, polled.result
}

// Checkpoint gives the jobs whose outcome has not been taken, as JSON.
func (j *Jobs) Checkpoint() []byte {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.state.Last == 0 {
		return nil
	}
	checkpoint, _ := json.Marshal(&j.state) // numbers and bytes can't fail
	return checkpoint
}

// Restore replaces the jobs, all of which are then pending.
func (j *Jobs) Restore(checkpoint []byte) (err error) {
	wasActive := j.running != nil
	j.Release()
	j.lock.Lock()
	j.state.Last, j.state.Jobs = 0, map[int64]*job{}
	if len(checkpoint) > 0 {
		err = json.Unmarshal(checkpoint, &j.state)
	}
	maps.DeleteFunc(j.state.Jobs, func(_ int64, restored *job) bool { return restored == nil })
	for number := range j.state.Jobs {
		j.run(number)
	}
	j.lock.Unlock()
	if wasActive {
		return errors.Join(err, j.Activate())
	}
	return err
}

// Activate runs the pending jobs. Until then they wait, so that two plugins never work at once.
func (j *Jobs) Activate() error {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.running, j.stop = context.WithCancel(context.Background())
	for number, each := range j.state.Jobs {
		if each.state == JobPending {
			j.run(number)
		}
	}
	return nil
}

// Release cuts the running jobs short.
func (j *Jobs) Release() {
	if j.running != nil {
		j.stop()
		j.running = nil
	}
}
