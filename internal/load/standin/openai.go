package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// StockReply is what the model says in free conversation. Its first sentence
// is short, as a prompt for a voice would ask, and the whole is as long as
// voiced's mean reply.
const StockReply = "That is on your order. The kitchen will have it ready soon. Anything else?"

type chatRequest struct {
	Model    string `json:"model"`
	Stream   bool   `json:"stream"`
	Messages []struct {
		Content string `json:"content"`
	} `json:"messages"`
	ResponseFormat struct {
		Type string `json:"type"`
	} `json:"response_format"`
}

// complete gives the whole answer after the delay: no time is added for each token.
func (v *Vendors) complete(w http.ResponseWriter, r *http.Request) {
	due := time.Now().Add(v.jittered(v.cfg.LLM))
	var request chatRequest
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&request) != nil || request.Model == "" || len(request.Messages) == 0 {
		http.Error(w, `{"error":{"type":"invalid_request_error","message":"a model and messages of text are required"}}`, http.StatusBadRequest)
		return
	}
	content := StockReply
	if request.ResponseFormat.Type == "json_schema" {
		content = v.intents(request.Messages[len(request.Messages)-1].Content)
	}
	select {
	case <-time.After(time.Until(due)):
	case <-r.Context().Done():
		return
	}
	head := fmt.Sprintf(`{"id":"0","created":0,"model":%s,`, quote(request.Model))
	if !request.Stream {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `%s"object":"chat.completion","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":%s}}]}`, head, quote(content))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	const event = "data: %s" + `"object":"chat.completion.chunk","choices":[{"index":0,"finish_reason":%s,"delta":{"content":%s}}]}` + "\n\n"
	for token := range strings.SplitAfterSeq(content, " ") {
		fmt.Fprintf(w, event, head, "null", quote(token))
	}
	fmt.Fprintf(w, event+"data: [DONE]\n\n", head, `"stop"`, `""`)
}

// intents adds the item whose nickname the caller said, and otherwise knows no better than the parser.
func (v *Vendors) intents(prompt string) string {
	said := strings.ToLower(prompt[strings.LastIndexByte(prompt, '\n')+1:])
	v.mu.Lock()
	defer v.mu.Unlock()
	for nickname, sku := range v.nicknames {
		if strings.Contains(said, nickname) {
			return fmt.Sprintf(`{"intents":[{"kind":"edit","target":null,"lines":[{"sku":%s,"quantity":1,"modifiers":[]}],"words":null}]}`, quote(sku))
		}
	}
	return `{"intents":[{"kind":"unclear","target":null,"lines":[],"words":null}]}`
}
