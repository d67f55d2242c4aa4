package conformance

import (
	"context"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// T is the part of *testing.T that Test uses. With it, commands that check
// plugins need not link the testing package.
type T interface {
	Context() context.Context
	Helper()
	Errorf(format string, args ...any)
}

// Test is Check for go test. Each failed case is an error of t. The images of
// frames that differ stay in a temporary folder, which the error names.
func Test(t T, c *contract.Contract, dial Dialer) {
	t.Helper()
	report, err := Check(t.Context(), c, dial, Options{})
	if err != nil {
		t.Errorf("%v", err)
		return
	}
	folder := ImageFolder{}
	for _, result := range report.Results {
		if result.Passed {
			continue
		}
		if err := folder.Save(result.Name, result.Failure); err != nil {
			t.Errorf("%v", err)
		}
		t.Errorf("%s: %s\n%v", result.Name, result.Rule, result.Failure)
	}
}
