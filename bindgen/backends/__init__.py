"""One package a language. A backend only spells what `contract` and `lower` decided."""
