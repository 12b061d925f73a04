package main

import (
	"fmt"
	"runtime"

	"voiced/internal/version"
)

type versionCmd struct{}

func (versionCmd) Run() error {
	_, err := fmt.Printf("voiced %s %s %s/%s\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
