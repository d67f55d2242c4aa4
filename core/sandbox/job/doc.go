// Package job wraps Windows's Job Objects, and is empty on other systems.
//
// A job holds processes and all that they start. The system ends them when the job's
// last handle closes, which happens however the process that made the job ends.
package job
