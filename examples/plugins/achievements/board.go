package main

import (
	"encoding/json"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const (
	maxGoals          = 256
	maxNameBytes      = 64
	checkpointVersion = 1
)

// A board implements Calls.
type board struct {
	session *plugin.Session
	goals   []goal
}

type goal struct {
	Name     []byte `json:"name"`
	Target   int64  `json:"target"`
	Progress int64  `json:"progress"`
}

func (b *board) find(name string) *goal {
	for i := range b.goals {
		if string(b.goals[i].Name) == name {
			return &b.goals[i]
		}
	}
	return nil
}

func (b *board) Define(name string, target int64) GoalStatus {
	switch {
	case name == "" || len(name) > maxNameBytes || target < 1:
		return StatusInvalid
	case b.find(name) != nil:
		return StatusExists
	case len(b.goals) == maxGoals:
		return StatusFull
	}
	b.goals = append(b.goals, goal{Name: []byte(name), Target: target})
	return StatusOk
}

func (b *board) Advance(name string, amount int64) {
	goal := b.find(name)
	if goal == nil || amount < 0 {
		b.session.Odd("advance", "advance(%.64q, %d) was ignored: it needs a defined goal and an amount of 0 or more", name, amount)
		return
	}
	step := min(amount, goal.Target-goal.Progress)
	if goal.Progress += step; step > 0 && goal.Progress == goal.Target {
		b.session.Log.Info("unlocked", "goal", name)
	}
}

func (b *board) Progress(name string) (status GoalStatus, progress int64, unlocked bool) {
	goal := b.find(name)
	if goal == nil {
		return StatusNotFound, 0, false
	}
	return StatusOk, goal.Progress, goal.Progress == goal.Target
}

func (b *board) Tick(int64) {}

type checkpoint struct {
	Version int    `json:"version"`
	Goals   []goal `json:"goals"`
}

func (b *board) Checkpoint() []byte {
	encoded, _ := json.Marshal(checkpoint{checkpointVersion, b.goals}) // numbers and bytes always encode
	return encoded
}

func (b *board) Restore(encoded []byte) error {
	restored := checkpoint{Version: checkpointVersion}
	if len(encoded) > 0 {
		if err := json.Unmarshal(encoded, &restored); err != nil {
			return err
		}
	}
	if restored.Version != checkpointVersion {
		return fmt.Errorf("the checkpoint has version %d, and this plugin reads %d", restored.Version, checkpointVersion)
	}
	b.goals = restored.Goals
	return nil
}
