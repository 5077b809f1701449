package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"solitaire/bot/discord"
)

type metrics struct {
	interactions *prometheus.CounterVec
	seconds      *prometheus.HistogramVec
}

func newMetrics() *metrics {
	return &metrics{
		interactions: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "solitaire_interactions_total", Help: "Commands and presses, by how they ended.",
		}, []string{"name", "outcome"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "solitaire_interaction_seconds", Help: "Time from an interaction's arrival to its answer's delivery.",
			Buckets: []float64{.005, .025, .1, .25, .5, 1, 3, 10},
		}, []string{"name"}),
	}
}

func (m *metrics) observe(name, outcome string, took time.Duration) {
	m.interactions.WithLabelValues(name, outcome).Inc()
	m.seconds.WithLabelValues(name).Observe(took.Seconds())
}

// handler serves /healthz and /metrics.
func (m *metrics) handler(conn *discord.Conn, upkeep *upkeep) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(upkeep.Collectors()...)
	registry.MustRegister(m.interactions, m.seconds,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "solitaire_gateway_up", Help: "1 while every shard is connected, or the endpoint is serving."}, func() float64 {
			if conn.Connected() {
				return 1
			}
			return 0
		}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		if !conn.Connected() {
			http.Error(w, "the link to Discord is down", http.StatusServiceUnavailable)
		} else if err := upkeep.Health(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
	})
	return mux
}
