package wire_test

import (
	"testing"

	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/internal/conntest"
)

func TestStreamCarriesMessagesOfAnySize(t *testing.T) {
	core, plugin := wire.Pipe()
	conntest.Exchange(t, core, plugin)
}
