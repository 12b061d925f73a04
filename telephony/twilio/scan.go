package twilio

// scanMedia finds the payload of an ordinary media message, of which each call
// sends fifty a second, with no reflection or allocation. It knows only the
// documented fields, in any order, as strings of plain ASCII. For anything else
// it returns false, and encoding/json decides.
func scanMedia(msg []byte) (payload []byte, ok bool) {
	s := scanner{msg}
	isMedia := false
	mediaField := func(name []byte) bool {
		value, ok := s.text()
		switch string(name) {
		case "payload":
			payload = value
			return ok
		case "track":
			return ok && string(value) == "inbound"
		case "chunk", "timestamp":
			return ok
		}
		return false
	}
	ok = s.object(func(name []byte) bool {
		switch string(name) {
		case "media":
			return s.object(mediaField)
		case "event":
			value, _ := s.text()
			isMedia = string(value) == "media"
			return isMedia
		case "sequenceNumber", "streamSid":
			_, ok := s.text()
			return ok
		}
		return false
	})
	s.skipSpace()
	return payload, ok && isMedia && len(s.rest) == 0
}

type scanner struct{ rest []byte }

// object reads an object that is not empty. field reads each value.
func (s *scanner) object(field func(name []byte) bool) bool {
	if !s.take('{') {
		return false
	}
	for {
		name, ok := s.text()
		if !ok || !s.take(':') || !field(name) {
			return false
		}
		if !s.take(',') {
			return s.take('}')
		}
	}
}

// text reads a string of printable ASCII with no escapes.
func (s *scanner) text() ([]byte, bool) {
	if !s.take('"') {
		return nil, false
	}
	rest := s.rest
	for i, c := range rest {
		if c == '"' {
			s.rest = rest[i+1:]
			return rest[:i], true
		}
		if c < ' ' || c > '~' || c == '\\' {
			break
		}
	}
	return nil, false
}

func (s *scanner) take(c byte) bool {
	s.skipSpace()
	if len(s.rest) == 0 || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) skipSpace() {
	for len(s.rest) > 0 && (s.rest[0] == ' ' || s.rest[0] == '\n') {
		s.rest = s.rest[1:]
	}
}
