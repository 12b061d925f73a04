package webhook

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
)

// Check connects as a delivery would, TLS included, and sends no request.
func (r *receiver) Check(ctx context.Context) error {
	u, _ := url.Parse(r.url) // open has read it
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	conn, err := r.client.Transport.(*http.Transport).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port)))
	if err == nil {
		defer conn.Close()
		if u.Scheme == "https" {
			err = tls.Client(conn, &tls.Config{ServerName: u.Hostname()}).HandshakeContext(ctx)
		}
	}
	if err != nil {
		return errors.New(unreached(err).Detail)
	}
	return nil
}
