package devstack

// privilegedAccounts is empty: macOS has neither user namespaces nor capabilities.
func privilegedAccounts(_, _ int) []account { return nil }
