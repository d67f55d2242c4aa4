package terminal

import (
	"errors"
	"os"
)

const supported = false

// A Relay needs Unix terminals, and pipes that a child inherits.
type Relay struct{}

// NewRelay always fails here.
func NewRelay() (*Relay, []*os.File, error) { return nil, nil, errors.ErrUnsupported }

// Take does nothing here.
func (*Relay) Take() {}

// Leave does nothing here.
func (*Relay) Leave() {}

// Close does nothing here.
func (*Relay) Close() {}
