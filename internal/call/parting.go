package call

import (
	"cmp"
	"context"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dialog"
	"voiced/internal/voice"
	"voiced/order"
	"voiced/telephony"
)

const (
	transferTimeout = 15 * time.Second
	// partingSynthesis is the wait for last words, before the recorded apology takes their place.
	partingSynthesis = 3 * time.Second
)

// parting is what happens on the line once the conversation is over. It cannot be interrupted.
type parting struct {
	ctx  context.Context
	line telephony.Line
	cfg  Config
}

func (p parting) after(ending order.Ending, staffNumber string) {
	switch ending {
	case order.EndFault:
		p.apologise()
	case order.EndLimit:
		if p.say(textTooLong, p.canTransfer(p.cfg.StaffNumber)) {
			p.transfer(p.cfg.StaffNumber)
		}
	case order.EndHandoff:
		if !p.transfer(cmp.Or(staffNumber, p.cfg.StaffNumber)) {
			p.say(textNoTransfer, false)
		}
	}
}

func (p parting) apologise() {
	staffed := p.canTransfer(p.cfg.StaffNumber)
	if p.play(voice.Apology(staffed)) && staffed && !p.transfer(p.cfg.StaffNumber) {
		p.play(voice.Apology(false))
	}
}

func (p parting) canTransfer(number string) bool {
	_, ok := p.line.(telephony.Transferer)
	return ok && number != ""
}

func (p parting) transfer(number string) bool {
	if !p.canTransfer(number) {
		return false
	}
	ctx, cancel := context.WithTimeout(p.ctx, transferTimeout)
	defer cancel()
	err := p.line.(telephony.Transferer).Transfer(ctx, number)
	if err != nil {
		p.cfg.Log.Error("the transfer failed", "error", err)
	}
	return err == nil
}

// say is play for a phrase that has no recording.
func (p parting) say(text string, transferNext bool) bool {
	ctx, cancel := context.WithTimeout(p.ctx, partingSynthesis)
	defer cancel()
	words := voice.Recording{Text: text}
	err := p.cfg.Voice.Say(ctx, dialog.Phrase{Text: text}, func(piece []byte) { words.Audio = append(words.Audio, piece...) })
	if err != nil {
		words = voice.Apology(transferNext)
	}
	return p.play(words)
}

// play waits until the words have been heard, and reports whether the caller is still there.
func (p parting) play(words voice.Recording) bool {
	const mark = "end-parting"
	screen{p.line}.agent(words.Text)
	if p.line.Clear() != nil || p.line.Play(words.Audio) != nil || p.line.Mark(mark) != nil {
		return false
	}
	deadline := time.NewTimer(audio.Duration(len(words.Audio)) + markGrace)
	defer deadline.Stop()
	for {
		select {
		case event, open := <-p.line.Events():
			if !open || event.Kind == telephony.Played && event.Text == mark {
				return open
			}
		case <-deadline.C:
			return true
		}
	}
}
