package dialog

// Recorded reports whether the call began at a branch that keeps its calls' audio.
func (d *Dialog) Recorded() bool { return d.cfg.Branch.Record }
