package live

import (
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"html/template"
	"net"
	"net/http"
	"strings"

	"gocc/cmd/internal/explore"
	"gocc/cmd/internal/toolchain"
)

const loopback = "127.0.0.1"

// maxEditBytes is more than any source that a browser's text area can edit.
const maxEditBytes = 16 << 20

// contentPolicy lets the page talk to this server alone, and keeps it out of other pages' frames.
const contentPolicy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; " +
	"connect-src 'self'; frame-ancestors 'none'"

var (
	//go:embed page/editor.html
	editorPanel string
	//go:embed page/editor.css
	editorStyle string
	//go:embed page/editor.js
	editorScript string
	//go:embed page/live.js
	liveScript string
)

// A server answers one page. Whoever can use that page can #include any file
// of the user's, so it answers nobody else.
type server struct {
	*options
	boundPort string
	token     string // known only to whoever was shown the address
}

func (s *server) address() string {
	return "http://" + net.JoinHostPort(loopback, s.boundPort) + "/" + s.token + "/"
}

func (s *server) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{token}/{$}", s.servePage)
	routes.HandleFunc("GET /{token}/start", s.serveStart)
	routes.HandleFunc("POST /{token}/compile", s.serveCompile)
	return s.guard(http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(routes, maxEditBytes)))
}

// guard passes on only the requests that are addressed to this machine and have the token.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A site that points its own name at this machine still sends that name.
		host, port, _ := net.SplitHostPort(r.Host)
		isLocal := (host == loopback || host == "localhost") && port == s.boundPort
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if !isLocal || subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) == 0 {
			http.Error(w, "Open the address that gocc-explore printed.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *server) servePage(w http.ResponseWriter, _ *http.Request) {
	frame := explore.Frame{Panel: template.HTML(editorPanel), Style: template.CSS(editorStyle), Script: template.JS(editorScript + liveScript)}
	if err := frame.Write(w, s.file); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// serveStart gives the page what to begin with. It reads the file anew, so reloading shows what has been saved since.
func (s *server) serveStart(w http.ResponseWriter, _ *http.Request) {
	source, err := toolchain.ReadFile(s.file)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	reply(w, map[string]any{"file": s.file, "source": source, "flags": toolchain.QuoteCommand(s.flags), "pipelines": s.pipelines})
}

func (s *server) serveCompile(w http.ResponseWriter, r *http.Request) {
	var e edit
	if err := json.NewDecoder(r.Body).Decode(&e); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply(w, e.compile(r.Context(), s.file))
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // a page that has stopped listening has moved on to another edit
}
