package call

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dialog"
)

// breath parts one phrase from the next.
var breath = bytes.Repeat([]byte{audio.Silence}, audio.Bytes(100*time.Millisecond))

// output is where a playback sends its audio.
type output interface {
	play(audio []byte)
	mark(name string)
}

// playback follows one reply from the synthesiser to the caller's ear. It keeps
// the audio, so that it can go back to the start of a phrase that was cut off.
type playback struct {
	dialog.Reply
	id     int
	pieces [][][]byte // of each phrase
	made   int        // phrases whose audio is whole
	played int        // phrases whose mark came back

	running bool
	// run counts starts. It is in each mark's name, so that a mark from before a stop is not believed.
	run           int
	phrase, piece int // the next to send
	endSent, over bool
}

func newPlayback(id int, reply dialog.Reply) *playback {
	return &playback{Reply: reply, id: id, pieces: make([][][]byte, len(reply.Phrases))}
}

// add takes audio of the first phrase that is not whole.
func (p *playback) add(audio []byte) { p.pieces[p.made] = append(p.pieces[p.made], audio) }

// remake drops that phrase's audio, which will come again from its start.
func (p *playback) remake() {
	p.pieces[p.made] = nil
	if p.phrase == p.made {
		p.piece = 0
	}
}

// start plays from the first phrase that has not been heard in full.
func (p *playback) start() {
	p.running, p.endSent = true, false
	p.run++
	p.phrase, p.piece = p.played, 0
}

// send gives out all that is ready.
func (p *playback) send(out output) {
	for p.running && !p.endSent {
		if p.phrase < len(p.Phrases) {
			for ; p.piece < len(p.pieces[p.phrase]); p.piece++ {
				out.play(p.pieces[p.phrase][p.piece])
			}
			if p.phrase == p.made {
				return
			}
			p.phrase, p.piece = p.phrase+1, 0
		}
		out.mark(p.markName(p.phrase))
		if p.endSent = p.phrase == len(p.Phrases); !p.endSent {
			out.play(breath)
		}
	}
}

// markName names the mark that follows the first n phrases.
func (p *playback) markName(n int) string {
	if n == len(p.Phrases) {
		return fmt.Sprintf("end-%d-%d", p.id, p.run)
	}
	return fmt.Sprintf("phrase-%d-%d-%d", p.id, p.run, n)
}

// reach takes a mark that has played, and returns the read-back that it completes, if any.
func (p *playback) reach(mark string) (readBack string) {
	for n := p.played; p.running && n <= p.phrase; n++ {
		if mark != p.markName(n) {
			continue
		}
		for _, phrase := range p.Phrases[p.played:n] {
			if phrase.ReadBack != "" {
				readBack = phrase.ReadBack
			}
		}
		clear(p.pieces[p.played:n]) // which will not play again
		p.played, p.over = n, n == len(p.Phrases)
		break
	}
	return readBack
}

// readingBack says that a read-back has yet to be heard.
func (p *playback) readingBack() bool { return hasReadBack(p.Phrases[p.played:]) }

func hasReadBack(phrases []dialog.Phrase) bool {
	return slices.ContainsFunc(phrases, func(p dialog.Phrase) bool { return p.ReadBack != "" })
}

// last says that the call ends with this reply, which therefore cannot be interrupted.
func (p *playback) last() bool { return p.Then == dialog.HangUp || p.Then == dialog.Transfer }

// unheard returns the statements that have not played, without the questions.
func (p *playback) unheard() []dialog.Phrase {
	if hasReadBack(p.Phrases) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Phrases[p.played:]), func(phrase dialog.Phrase) bool {
		return strings.HasSuffix(phrase.Text, "?")
	})
}
