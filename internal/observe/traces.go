package observe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"voiced/internal/call"
	"voiced/internal/version"
)

const flushTimeout = 2 * time.Second

var errBadCollector = errors.New("the collector's URL is not valid")

// Traces sends a trace for each turn. A nil one sends nothing.
type Traces struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// NewTraces sends OTLP over HTTP, in the background, to a collector's base URL
// or its whole endpoint. It returns nil for an empty address.
func NewTraces(address string, headers map[string]string, log *slog.Logger) (*Traces, error) {
	if address == "" {
		return nil, nil
	}
	endpoint, err := url.Parse(address)
	if err != nil {
		return nil, errBadCollector
	}
	if !strings.HasSuffix(endpoint.Path, "/v1/traces") {
		endpoint = endpoint.JoinPath("v1/traces")
	}
	provider := sdk.NewTracerProvider(
		sdk.WithBatcher(otlptrace.NewUnstarted(collector{endpoint.String(), headers, log}), sdk.WithMaxQueueSize(8192)),
		sdk.WithResource(resource.NewSchemaless(attribute.String("service.name", "voiced"), attribute.String("service.version", version.String()))),
	)
	return &Traces{provider, provider.Tracer("voiced")}, nil
}

// Turn traces a turn whose reply has just begun to play. Step is its place in the call's log.
func (t *Traces) Turn(branchID, callID string, step int, timing call.Timing) {
	if t == nil {
		return
	}
	at := time.Now().Add(-timing.Gap())
	ctx, turn := t.tracer.Start(context.Background(), "turn", trace.WithTimestamp(at), trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(
		attribute.String("voiced.branch", branchID), attribute.String("voiced.call", callID),
		attribute.Int("voiced.step", step), attribute.Bool("voiced.spoken", timing.Spoken),
	))
	for _, s := range stagesOf(timing) {
		_, span := t.tracer.Start(ctx, s.name, trace.WithTimestamp(at))
		at = at.Add(s.took)
		span.End(trace.WithTimestamp(at))
	}
	turn.End(trace.WithTimestamp(at))
}

// Close sends what is waiting, if the collector takes it soon.
func (t *Traces) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	_ = t.provider.Shutdown(ctx) // a failed upload has been logged
}

// collector is OTLP over HTTP. OpenTelemetry's own client would bring all of gRPC with it.
type collector struct {
	endpoint string
	headers  map[string]string
	log      *slog.Logger
}

func (collector) Start(context.Context) error { return nil }
func (collector) Stop(context.Context) error  { return nil }

// UploadTraces logs its error, which the SDK would print outside our log.
func (c collector) UploadTraces(ctx context.Context, spans []*otlp.ResourceSpans) error {
	if err := c.post(ctx, spans); err != nil {
		c.log.Warn("some traces were dropped", "error", err)
	}
	return nil
}

func (c collector) post(ctx context.Context, spans []*otlp.ResourceSpans) error {
	body, err := proto.Marshal(&otlp.TracesData{ResourceSpans: spans}) // the same bytes as an export request
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return errBadCollector
	}
	for name, value := range c.headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the URL, which may hold a key
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the collector answered %s", response.Status)
	}
	return nil
}
