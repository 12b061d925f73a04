package branch

import "github.com/nyaruka/phonenumbers"

// E164 writes a phone number, as someone in a country would give it, in E.164
// form. It reports false for one that cannot be dialled from everywhere.
func E164(number, country string) (string, bool) {
	n, err := phonenumbers.Parse(number, country)
	if err != nil || n.GetExtension() != "" || phonenumbers.IsPossibleNumberWithReason(n) != phonenumbers.IS_POSSIBLE {
		return "", false
	}
	return phonenumbers.Format(n, phonenumbers.E164), true
}
