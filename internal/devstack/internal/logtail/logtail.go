// Package logtail quotes the end of a program's log, where it says why it failed.
package logtail

import (
	"fmt"
	"os"
	"strings"
)

const maxLines = 12

// Of returns the last lines of the file at path, ready to follow an error message, or "" if there are none.
func Of(path string) string {
	data, _ := os.ReadFile(path) // Without a log, the error stands alone.
	text := strings.TrimSpace(string(data))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-maxLines):]
	return fmt.Sprintf("\n%s ends with:\n    %s", path, strings.Join(lines, "\n    "))
}
