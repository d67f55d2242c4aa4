//go:build !linux

package beep

func quietDriver() {}
