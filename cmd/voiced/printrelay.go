package main

import (
	"context"
	"log/slog"
	"os"

	"voiced/internal/printer"
)

type printRelayCmd struct {
	URL       string `env:"VOICED_URL" required:"" placeholder:"URL" help:"The server, such as https://orders.example.com."`
	Token     string `env:"VOICED_RELAY_TOKEN" required:"" placeholder:"TOKEN" help:"The token that was shown when the print relay was added, best given by the variable."`
	Printer   string `env:"VOICED_RELAY_PRINTER" required:"" placeholder:"HOST[:PORT]" help:"The printer's address on this network. The port is 9100 unless given."`
	AllowHTTP bool   `env:"VOICED_RELAY_ALLOW_HTTP" help:"Allow a URL that is not https, on a network that you trust."`
	logFlags
}

func (c *printRelayCmd) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, c.logOptions()))
	return printer.Relay{Server: c.URL, Token: c.Token, Printer: c.Printer, AllowHTTP: c.AllowHTTP, Log: log}.Run(ctx)
}
