package testenv

import "testing"

type verdictRecorder struct {
	testing.TB
	verdict string
}

func (r *verdictRecorder) Fatalf(string, ...any) { r.verdict = "fail" }
func (r *verdictRecorder) Skipf(string, ...any)  { r.verdict = "skip" }

func TestNeedSkipsOnlyUnderPlainGoTest(t *testing.T) {
	for _, c := range []struct{ name, ci, all, program, want string }{
		{"present", "true", "true", "go", ""},
		{"missing in CI", "true", "", "no-such-program", "fail"},
		{"missing under the test task", "", "true", "no-such-program", "fail"},
		{"missing under go test", "", "", "no-such-program", "skip"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("CI", c.ci)
			t.Setenv("PROMETEU_TEST_ALL", c.all)
			recorder := &verdictRecorder{TB: t}
			Need(recorder, c.program)
			if recorder.verdict != c.want {
				t.Errorf("verdict is %q, want %q", recorder.verdict, c.want)
			}
		})
	}
}
