package main

import (
	"net"
	"reflect"
	"testing"

	"voiced/internal/app"
	"voiced/internal/devstack"
)

func TestOnlyARunningDevIsFoundAndNoVendorsURLIsKept(t *testing.T) {
	given := app.Settings{STTURL: "wss://vendor.example/listen?api_key=secret"}
	c := devCmd{Data: t.TempDir(), Settings: given}
	c.RedisURL = "redis://127.0.0.1:2"
	unlock, err := devstack.Lock(c.Data)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	if err := c.leaveAddresses(given, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}); err != nil {
		t.Fatal(err)
	}
	if got, running := runningDev(c.Data); !running || !reflect.DeepEqual(got, devAddresses{Listen: "127.0.0.1:1", RedisURL: c.RedisURL}) {
		t.Errorf("got %+v, running %v", got, running)
	}
	unlock()
	if got, running := runningDev(c.Data); running || got.Listen != "" {
		t.Errorf("after a kill, got %+v, running %v", got, running)
	}
}
