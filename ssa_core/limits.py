"""The most that is accepted of each input. Past a limit it is refused, never cut short."""

TEXT_CHARACTERS = 50_000
TEXT_TOKENS = 5_000
LINES = 200
TABLE_BYTES = 100_000_000
TABLE_ROWS = 200_000
TABLE_COLUMNS = 1_000
CHECKPOINT_BYTES = 256_000_000
