// Package egress keeps the addresses that owners set out of the operator's
// private network.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

// ErrPrivate is for an address that is neither public nor allowed.
var ErrPrivate = errors.New("its address is private, and VOICED_ALLOW_PRIVATE does not list it")

// Guard allows public addresses, and the private ones that it lists.
type Guard []netip.Prefix

// Parse reads addresses and networks, such as 192.168.1.0/24.
func Parse(allowed []string) (Guard, error) {
	var g Guard
	for _, text := range allowed {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		prefix, err := netip.ParsePrefix(text)
		if addr, notOne := netip.ParseAddr(text); notOne == nil {
			prefix = netip.PrefixFrom(addr, addr.BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("%.60q is not an address or a network such as 192.168.1.0/24", text)
		}
		g = append(g, prefix)
	}
	return g, nil
}

var (
	// special is what IANA's special-purpose registries say is not reachable
	// from the internet, tunnels that carry an IPv4 address, and Azure's host agent.
	special = prefixes("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "168.63.129.16/32", "169.254.0.0/16", "172.16.0.0/12",
		"192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
		"2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20")
	global6 = netip.MustParsePrefix("2000::/3")
	nat64   = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) []netip.Prefix {
	all := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		all[i] = netip.MustParsePrefix(text)
	}
	return all
}

// Allows reports whether addr may be dialled.
func (g Guard) Allows(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	holds := func(p netip.Prefix) bool { return p.Contains(addr) }
	return slices.ContainsFunc(g, holds) || (addr.Is4() || global6.Contains(addr)) && !slices.ContainsFunc(special, holds)
}

// Dial checks each address that a name resolves to just before it connects,
// so a name that changes its answer gains nothing.
func (g Guard) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(resolved); err != nil || !g.Allows(to.Addr()) {
			return ErrPrivate
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, address)
}
