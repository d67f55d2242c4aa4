package cli

import "errors"

// bundleWeb writes a game as a web page.
func bundleWeb(job *bundleJob) error {
	return errors.New("this build can't bundle for the web")
}
