package demo

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Trusted Types make the browser itself refuse any string written as HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard keeps other sites' pages out.
func guard(next http.Handler, hostNames []string) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	hostNames = append([]string{"localhost"}, hostNames...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")

		// The protection lets every GET through, but only the page itself may be
		// linked to, so the rest are judged as if they were posts.
		judged := *r
		if r.URL.Path != "/" {
			judged.Method = http.MethodPost
		}
		switch {
		case !isOwnHost(r.Host, hostNames):
			http.Error(w, "open the demo by its IP address or as localhost", http.StatusForbidden)
		case crossOrigin.Check(&judged) != nil:
			http.Error(w, "the demo refuses requests from other sites", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isOwnHost defeats DNS rebinding, in which another site points its own name
// at this server. An IP address cannot be rebound.
func isOwnHost(hostPort string, names []string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
}
