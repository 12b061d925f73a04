package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"voiced/menu"
)

// readFile reads a file of at most limit bytes.
func readFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, limit>>20)
	}
	return data, err
}

func readMenu(path string) (*menu.Menu, error) { return spreadsheetFlags{}.readMenu(path) }

// readMenu reads any file that import does.
func (f spreadsheetFlags) readMenu(path string) (*menu.Menu, error) {
	data, err := readFile(path, menu.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return importMenu(path, data, f.options())
}

// fileError names the file above its faults.
func fileError(path string, err error) error {
	if strings.Contains(err.Error(), "\n") {
		return fmt.Errorf("%s:\n  %s", path, strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	return fmt.Errorf("%s: %w", path, err)
}

// writeFile replaces a file whole or not at all.
func writeFile(path string, data []byte, mode os.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // such as /dev/stdout
		return os.WriteFile(path, data, mode)
	}
	part := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	err := os.WriteFile(part, data, mode)
	if err == nil {
		err = os.Rename(part, path)
	}
	if err != nil {
		_ = os.Remove(part)
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
