package media

import (
	"slices"

	"github.com/pion/rtp"
)

const (
	// depth is how many later packets, or frames of quiet, a missing packet is awaited for.
	depth = 4
	// A jump of more than maxJump, or maxLate late packets in a row, is a new numbering.
	maxJump, maxLate = 100, 10
)

// jitter puts packets in order. It delays nothing unless one is missing.
type jitter struct {
	// deliver is told whether packets were lost just before this one.
	deliver func(p *rtp.Packet, afterLoss bool)

	started bool
	ssrc    uint32
	next    uint16
	late    int
	waiting []*rtp.Packet
}

func (j *jitter) ahead(p *rtp.Packet) int { return int(int16(p.SequenceNumber - j.next)) }

func (j *jitter) push(p *rtp.Packet) {
	if ahead := j.ahead(p); !j.started || p.SSRC != j.ssrc || max(ahead, -ahead) > maxJump || ahead < 0 && j.late >= maxLate {
		j.flush()
		j.started, j.ssrc, j.next = true, p.SSRC, p.SequenceNumber
	} else if ahead < 0 {
		j.late++
		return
	}
	j.late = 0
	i, repeat := slices.BinarySearchFunc(j.waiting, p, func(a, b *rtp.Packet) int { return j.ahead(a) - j.ahead(b) })
	if !repeat {
		j.waiting = slices.Insert(j.waiting, i, p)
	}
	j.release(depth)
}

// flush gives up on whatever is missing.
func (j *jitter) flush() { j.release(0) }

func (j *jitter) release(keep int) {
	for len(j.waiting) > keep || len(j.waiting) > 0 && j.ahead(j.waiting[0]) == 0 {
		p := j.waiting[0]
		afterLoss := j.ahead(p) > 0
		j.waiting, j.next = slices.Delete(j.waiting, 0, 1), p.SequenceNumber+1
		j.deliver(p, afterLoss)
	}
}
