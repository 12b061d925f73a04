package app

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
)

// InstallationHeader holds an InstallationMark, by which `voiced doctor` tells whose server a URL reaches.
const InstallationHeader = "Voiced-Installation"

// InstallationMark is the same at every node of one database, and gives nothing of it away.
func InstallationMark(installation string) string {
	sum := sha256.Sum256([]byte("voiced installation\x00" + installation))
	return hex.EncodeToString(sum[:8])
}

func (a *App) named(next http.Handler) http.Handler {
	mark := InstallationMark(a.store.Installation())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(InstallationHeader, mark)
		next.ServeHTTP(w, r)
	})
}
