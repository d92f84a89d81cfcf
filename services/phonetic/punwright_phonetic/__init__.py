"""The phonetic service: words that sound alike, within and across categories."""
