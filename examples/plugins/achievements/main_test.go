package main

import (
	"testing"

	"github.com/prometeu-go/prometeu/sdk/conformance"
)

func TestConformance(t *testing.T) {
	conformance.Test(t, Contract(), conformance.InProcess(newPlugin()))
}
