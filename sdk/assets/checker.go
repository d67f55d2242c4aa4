package assets

import (
	"sync"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// checker verifies each payload at most once, ahead of need where it can. It is
// only a cache: a successor that starts without it gives the same answers.
type checker struct {
	pack     *pack.Reader
	verdicts map[int64]func() error
	queue    chan func() error // has room for every asset, so that begin never waits
}

func newChecker(reader *pack.Reader) *checker {
	return &checker{pack: reader, verdicts: map[int64]func() error{}}
}

// begin starts verifying assets in the background.
func (c *checker) begin(ids []int64) {
	if c.queue == nil {
		c.queue = make(chan func() error, c.pack.Len())
		go func(queue <-chan func() error) {
			for verify := range queue {
				_ = verify() // The verdict is kept for whoever asks.
			}
		}(c.queue)
	}
	for _, id := range ids {
		if c.verdicts[id] == nil {
			c.queue <- c.add(id)
		}
	}
}

// awaitVerified waits until an asset is verified, or verifies it now.
func (c *checker) awaitVerified(id int64) error {
	if verify := c.verdicts[id]; verify != nil {
		return verify()
	}
	return c.add(id)()
}

func (c *checker) add(id int64) func() error {
	c.verdicts[id] = sync.OnceValue(func() error { return c.pack.Verify(c.pack.Entry(id)) })
	return c.verdicts[id]
}

func (c *checker) stop() {
	if c.queue != nil {
		close(c.queue)
		c.queue = nil
	}
}
