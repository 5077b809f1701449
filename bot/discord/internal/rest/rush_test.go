package rest

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

func TestARushIsAllInFlightAfterFewHandshakesAtOnce(t *testing.T) {
	const requests = 400
	var arrived atomic.Int64
	allIn := make(chan struct{})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == requests {
			close(allIn)
		}
		select {
		case <-allIn:
		case <-r.Context().Done():
		}
	}))
	server.EnableHTTP2 = true
	server.Config.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: 100}
	server.StartTLS()
	defer server.Close()

	origin, _ := url.Parse(server.URL)
	c := New(Config{Origin: origin})
	defer c.Close()
	var shaking atomic.Int64
	var tooMany atomic.Bool
	dial := c.transport.DialContext
	c.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if shaking.Add(1) > 2*maxTLSConnections {
			tooMany.Store(true)
		}
		return dial(ctx, network, address)
	}
	c.transport.TLSClientConfig = &tls.Config{
		RootCAs:          server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs,
		VerifyConnection: func(tls.ConnectionState) error { shaking.Add(-1); return nil },
	}
	var rushing sync.WaitGroup
	for range requests {
		rushing.Go(func() {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
			response, err := c.transport.RoundTrip(request)
			if err != nil {
				t.Error(err)
				return
			}
			_ = response.Body.Close()
		})
	}
	rushing.Wait()
	if tooMany.Load() {
		t.Error("the requests that found no room each began a handshake")
	}
}
