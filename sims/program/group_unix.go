//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command in a process group of its own, and returns what kills all that is left in it.
func startGroup(command *exec.Cmd) (sweep func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { _ = kill(command) }, command.Start()
}

func kill(command *exec.Cmd) error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
