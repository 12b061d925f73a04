package load

import (
	"context"
	"errors"
)

func (c *call) overSIP(context.Context) error { return errors.New("SIP callers are not built yet") }

type sipAgent struct{}

func newSIPAgent(context.Context, string) (*sipAgent, error) {
	return nil, errors.New("SIP callers are not built yet")
}
func (*sipAgent) close() {}
