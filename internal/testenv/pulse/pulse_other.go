//go:build !linux

package pulse

import "os/exec"

func endWithParent(*exec.Cmd) {}
