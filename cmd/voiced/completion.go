package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeWord is the first argument when a shell asks what the last of the others could be.
const completeWord = "__complete"

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each script falls back on the names of files.
var completionScripts = map[string]string{
	"bash": `_voiced() { COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _voiced voiced
`,
	"zsh": `#compdef voiced
_voiced() {
	local -a found=(${(f)"$($words[1] __complete "${(@)words[2,CURRENT]}")"})
	if ((${#found})); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _voiced ]]; then _voiced; else compdef _voiced voiced; fi
`,
	"fish": `complete -c voiced -a '(voiced __complete (commandline -opc)[2..] (commandline -ct | string collect --allow-empty))'
`,
}

func (c completionCmd) Run() error {
	_, err := fmt.Print(completionScripts[c.Shell])
	return err
}

// completions returns the commands, flags or fixed values that start with the last word.
func completions(node *kong.Node, words []string) (found []string) {
	if len(words) == 0 {
		return nil
	}
	last, before := words[len(words)-1], words[:len(words)-1]
	var open *kong.Flag // waits for its value
	for _, word := range before {
		flags := slices.Concat(node.AllFlags(true)...)
		if open != nil && word != "=" { // bash makes a word of the sign
			open = nil
		} else if at := slices.IndexFunc(flags, func(f *kong.Flag) bool { return "--"+f.Name == word && !f.IsBool() }); at >= 0 {
			open = flags[at]
		} else if at := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); at >= 0 {
			node = node.Children[at]
		}
	}
	switch {
	case open != nil:
		found = open.EnumSlice()
	case strings.HasPrefix(last, "-"):
		for _, f := range slices.Concat(node.AllFlags(true)...) {
			found = append(found, "--"+f.Name)
		}
	case len(node.Positional) > 0:
		found = node.Positional[0].EnumSlice()
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				found = append(found, child.Name)
			}
		}
	}
	return slices.DeleteFunc(found, func(s string) bool { return s == "" || !strings.HasPrefix(s, last) })
}
