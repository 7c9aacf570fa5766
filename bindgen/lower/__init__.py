"""Each call as language-neutral steps, decided once for every backend."""
