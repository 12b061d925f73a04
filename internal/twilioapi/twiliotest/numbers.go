package twiliotest

import (
	"cmp"
	"net/http"
)

// Voice is what is set for the calls to Number. The methods are POST by default.
type Voice struct{ URL, Method, FallbackURL, FallbackMethod, Trunk string }

// SetVoice does what the account's owner would in Twilio's console.
func (s *Server) SetVoice(v Voice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.voice = v
}

func (s *Server) listNumbers(r *http.Request) (any, int) {
	orNull := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	numbers := []any{}
	if wanted := r.FormValue("PhoneNumber"); wanted == "" || wanted == Number {
		numbers = append(numbers, map[string]any{
			"phone_number": Number, "capabilities": map[string]bool{"sms": true, "voice": true},
			"voice_url": orNull(s.voice.URL), "voice_method": cmp.Or(s.voice.Method, http.MethodPost),
			"voice_fallback_url": orNull(s.voice.FallbackURL), "voice_fallback_method": cmp.Or(s.voice.FallbackMethod, http.MethodPost),
			"voice_application_sid": nil, "trunk_sid": orNull(s.voice.Trunk),
		})
	}
	return map[string]any{"incoming_phone_numbers": numbers}, 0
}
