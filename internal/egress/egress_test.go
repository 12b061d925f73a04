package egress

import (
	"net/netip"
	"strings"
	"testing"
)

// No connection is made to any of these.
func TestOnlyPublicAndListedAddressesAreAllowed(t *testing.T) {
	g, err := Parse([]string{" 192.168.1.0/24", "10.0.0.7", "", "fd00:1::/32"})
	if err != nil {
		t.Fatal(err)
	}
	for want, addresses := range map[bool]string{
		true: "93.184.216.34 172.32.0.1 ::ffff:93.184.216.34 2606:2800::1 64:ff9b::5db8:d822 192.168.1.9 ::ffff:192.168.1.9 10.0.0.7 fd00:1::5",
		false: `0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.8 172.16.0.1 172.31.255.255 192.168.2.1 169.254.169.254 100.100.100.200 168.63.129.16 224.0.0.1
			255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 fe80::1%eth0 fd00:ec2::254 ff02::1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if g.Allows(netip.MustParseAddr(address)) != want {
				t.Errorf("Allows(%s) is not %t", address, want)
			}
		}
	}
	if _, err := Parse([]string{"true"}); err == nil {
		t.Error("a word was taken for a network")
	}
}
